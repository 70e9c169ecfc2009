// Modal dialogs.

import { button, h } from "./dom.js";

/** Shows what `build(close)` returns. Resolves to what `close` was given: nothing on Escape. */
export function dialog(title, build) {
  const { promise, resolve } = Promise.withResolvers();
  const element = h("dialog", { ariaLabel: title });
  const close = (value) => {
    element.close();
    resolve(value);
  };
  element.onclose = () => {
    element.remove();
    resolve();
  };
  element.append(h("h2", title), build(close));
  document.body.append(element);
  element.showModal();
  return promise;
}

export const cancelButton = (close) => button("", "Cancel", () => close());

export function form(onsubmit, ...children) {
  const element = h("form.stack", children);
  element.onsubmit = (event) => {
    event.preventDefault();
    onsubmit(new FormData(element));
  };
  return element;
}
