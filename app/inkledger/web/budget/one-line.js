// A box to type one line, and its probabilities as it is typed.

import { jsonBody, request } from "../shared/api.js";
import { byId, fill, h, outdated, styled } from "../shared/dom.js";
import { chance } from "../shared/format.js";
import { notice, problemNotice } from "../shared/notices.js";
import { Query } from "../shared/query.js";
import { changed } from "./work/redraw.js";
import { served, starterNotice } from "./model.js";
import { className, labelName } from "./names.js";

const input = byId("line");
const prediction = new Query(changed);

export function startOneLine() {
  input.oninput = changed;
  for (const example of byId("line-examples").children) {
    example.onclick = () => {
      input.value = example.textContent;
      changed();
    };
  }
}

export function drawOneLine({ alone }) {
  const text = input.value.trim();
  const fields = served.value?.fields.text ?? ["text"];
  const row = { [fields.includes("text") ? "text" : fields[0]]: text };
  const call = { query: { top: 3, explain: true }, body: jsonBody({ rows: [row] }) };
  if (text) prediction.want(row, (signal) => request("budget/predict_proba", { ...call, signal }));
  else prediction.forget();

  const { value, problem } = prediction;
  if (!outdated(byId("line-result"), value, problem, alone)) return;
  fill(
    byId("line-result"),
    problemNotice(prediction) ??
      (value && [
        unknownNotice(value.predictions[0]),
        labels(value.predictions[0]),
        alone && starterNotice(value.model),
      ]),
  );
}

const unknownNotice = ({ explanation }) =>
  !Object.values(explanation).flat().length &&
  notice("caution", "The model knows none of these words, so what follows is only a guess.");

function labels({ explanation, ...byLabel }) {
  const section = ([label, classes]) => {
    const likeliest = Object.entries(classes).sort(([, a], [, b]) => b - a);
    const words = explanation[label].filter(({ weight }) => weight > 0).slice(0, 2);
    return h(
      "section",
      h(
        "h3",
        labelName(label),
        words.map(({ word }) => h("mark", { title: "A deciding word" }, word)),
      ),
      h("ul", likeliest.map(odds)),
    );
  };
  return h("div.odds", Object.entries(byLabel).map(section));
}

const odds = ([name, share]) =>
  styled(h("li", h("span", { title: name }, className(name)), h("span", chance(share))), { share });
