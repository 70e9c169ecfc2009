// One reading in full: the digit, its probabilities and the nearest stored digits.

import { button, h, styled } from "../shared/dom.js";
import { chance } from "../shared/format.js";
import { problemNotice } from "../shared/notices.js";

export const invitation = (drawExample) =>
  h(
    "div.invitation",
    h("p.numeral.muted", { ariaHidden: true }, "?"),
    h("h2", "The reading appears here"),
    h(
      "p.muted",
      "You will see how likely each digit is, and the stored digits that look most like yours. For a photo, use a dark pen on plain paper.",
    ),
    button("", "Draw one for me", drawExample, { name: "example" }),
  );

export function readingOf(entry) {
  const { digit } = entry;
  if (!digit) return problemNotice(entry.reading) ?? h("p.muted.waiting", `Reading ${entry.name}…`);
  if (digit.label === null) {
    return outcome(
      entry,
      "–",
      "No digit found",
      "The picture looks blank. Try a darker pen, or move closer.",
    );
  }
  const sure = chance(digit.confidence);
  return [
    digit.uncertain
      ? outcome(
          entry,
          "?",
          "Not sure",
          `The best guess is ${digit.label}, at ${sure}. Check this one yourself.`,
        )
      : outcome(entry, digit.label, `Read as ${digit.label}`, `${sure} sure`),
    h(
      "section",
      h("h3", "How likely each digit is"),
      h("ol.columns", digit.probabilities.map(column)),
    ),
    h(
      "section",
      h("h3", "Nearest stored digits"),
      h("ul.neighbours", digit.neighbors.map(neighbour)),
    ),
  ];

  function column(share, label) {
    const parts = [
      h("span.muted", share >= 0.005 && chance(share)),
      h("span.column"),
      h("b", label),
    ];
    const ariaLabel = `${label}: ${chance(share)}`;
    return styled(h(label === digit.label ? "li.best" : "li", { ariaLabel }, parts), { share });
  }
}

const outcome = (entry, numeral, title, words) =>
  h(
    "div.outcome",
    { role: "status" },
    h(entry.digit.uncertain ? "p.numeral.doubtful" : "p.numeral", { ariaHidden: true }, numeral),
    h("div", h("h2", title), h("p.muted", words), h("p.fine", entry.name)),
    entry.thumbnail(),
  );

const neighbour = ({ label, distance, picture }) =>
  h(
    "li",
    h("span.thumbnail", picture ? h("img", { src: picture, alt: `A stored ${label}` }) : "private"),
    h("b", label),
    h("span.fine", { title: "Distance" }, `${distance.toFixed(2)} away`),
  );
