// What is particular to reading one digit: its probabilities, and the nearest stored digits.

import { h, styled } from "../shared/dom.js";
import { chance } from "../shared/format.js";

export const DIGITS = {
  noun: "digit",
  route: "digits/predict",
  field: "label", // Of a prediction, what was read.
  query: () => ({ neighbors: 5 }),
  padSize: { width: 560, height: 560 },
  example:
    "M190 160C250 90 380 110 365 195C355 250 295 268 260 272C400 260 410 420 290 445C245 455 200 440 178 405",
  invitation:
    "You will see how likely each digit is, and the stored digits that look most like yours.",
  reasons: {
    "several digits": "This looks like several digits, which Numbers can read.",
    "not one digit": "This does not look like one digit.",
    "could be another digit": "It could be another digit.",
  },
  evidence: ({ label, probabilities, neighbors }) => [
    h(
      "section",
      h("h3", "How likely each digit is"),
      h(
        "ol.columns",
        probabilities.map((share, digit) => column(digit, share, digit === label)),
      ),
    ),
    h("section", h("h3", "Nearest stored digits"), h("ul.neighbours", neighbors.map(neighbour))),
  ],
};

function column(digit, share, isBest) {
  const parts = [h("span.muted", share >= 0.005 && chance(share)), h("span.column"), h("b", digit)];
  const ariaLabel = `${digit}: ${chance(share)}`;
  return styled(h(isBest ? "li.best" : "li", { ariaLabel }, parts), { share });
}

const neighbour = ({ label, distance, picture }) =>
  h(
    "li",
    h("span.thumbnail", picture ? h("img", { src: picture, alt: `A stored ${label}` }) : "private"),
    h("b", label),
    h("span.fine", { title: "Distance" }, `${distance.toFixed(2)} away`),
  );
