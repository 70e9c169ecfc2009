// Shows what the page is waiting for, once the wait is long enough to notice.

import { byId } from "./dom.js";

const NOTICED_MS = 400;
const tasks = new Set();
let ticker;

byId("activity-cancel").onclick = () => [...tasks].forEach((task) => task.cancel?.());

/** Returns a task whose `text` and `share` (0 to 1, or null) may be changed until its `end()`. */
export function begin(text, cancel) {
  const task = { text, cancel, share: null, since: performance.now() };
  task.end = () => {
    tasks.delete(task);
    draw();
  };
  tasks.add(task);
  ticker ??= setInterval(draw, 100);
  return task;
}

function draw() {
  const [task] = tasks;
  const waited = task ? performance.now() - task.since : 0;
  byId("activity").hidden = waited < NOTICED_MS;
  if (!task) {
    clearInterval(ticker);
    ticker = undefined;
    return;
  }
  const [text, bar] = [byId("activity-text"), byId("activity-bar")];
  if (text.textContent !== task.text) text.textContent = task.text;
  byId("activity-cancel").hidden = !task.cancel;
  byId("activity-time").textContent = waited < 2000 ? "" : `${Math.floor(waited / 1000)} s`;
  if (task.share === null) bar.removeAttribute("value");
  else bar.value = task.share;
}
