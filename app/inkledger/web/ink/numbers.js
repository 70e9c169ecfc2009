// What is particular to reading a whole number: what it is expected to be, and its characters.

import { byId, h, styled } from "../shared/dom.js";
import { chance } from "../shared/format.js";

export const NUMBERS = {
  noun: "number",
  route: "numbers/predict",
  field: "text",
  query: () => Object.fromEntries([...new FormData(byId("expected"))].filter(([, value]) => value)),
  padSize: { width: 900, height: 360 },
  example:
    "M235 85L185 205H310M280 90L272 285" +
    "M365 135C380 70 480 75 475 145C470 200 400 240 365 280H490" +
    "M540 278l3 3" +
    "M715 90H620L608 175C700 140 745 215 700 265C670 295 620 288 598 268",
  invitation: "You will see the number, and where each of its characters was found.",
  reasons: {
    faint: "The ink is faint.",
    "unread mark": "A mark beside the number, or at the edge, may be part of it.",
    "not a number": "This does not look like a number.",
    "does not fit the pattern or range": "It does not fit what you said each number is.",
    "could be another number": "It could be another number.",
  },
  evidence: ({ characters }, entry) => [
    h("section", h("h3", "Where each character is"), marked(entry.url, characters)),
    h("section", h("h3", "How sure each is"), h("ol.characters", characters.map(character))),
  ],
};

const character = ({ text, confidence }) =>
  h("li", h("b", text), h("span.muted", chance(confidence)));

function marked(src, characters) {
  const frame = h("div.marked");
  const onload = ({ target: { naturalWidth: width, naturalHeight: height } }) => {
    const outline = ({ box: [x, y, across, down] }) =>
      styled(h("span"), {
        x: x / width,
        y: y / height,
        across: across / width,
        down: down / height,
      });
    frame.append(...characters.map(outline));
  };
  // The server reads some formats that the browser cannot show.
  const onerror = () => frame.parentElement.remove();
  frame.append(
    h("img", { alt: "The picture, with a box around each character", onload, onerror, src }),
  );
  return frame;
}
