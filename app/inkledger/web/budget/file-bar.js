// The open files: switch between them, close one, or change the part it plays.

import { button, byId, fill, h, outdated } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { notice } from "../shared/notices.js";
import { answersOf } from "./work/answers.js";
import { choose, unfiltered } from "./work/choices.js";
import { activeLedger, earlierSources, ledgers, removeSource, sources } from "./work/sources.js";

export function drawFileBar() {
  const states = sources.flatMap((source) => [source, source.isEarlier, source.needsHelp]);
  if (outdated(byId("files"), activeLedger(), ...states)) fill(byId("files"), sources.map(chip));
}

function chip(source) {
  const { id, name, isEarlier } = source;
  const open = () => choose({ source: id, groups: null });
  const close = () => {
    removeSource(source);
    choose(unfiltered());
    byId(sources.length ? "add-ledgers" : "choose-ledgers").focus();
  };
  const current = source === activeLedger();
  return h(
    current ? "li.file.current" : "li.file",
    isEarlier
      ? h("span.file-name", { title: name }, name)
      : button(".file-name", name, open, { name: `open ${id}`, title: name, ariaCurrent: current }),
    isEarlier && h("span.tag", "answers only"),
    !isEarlier && !current && source.needsHelp && h("span.tag.caution", "needs you"),
    button(".file-close", "×", close, { name: `close ${id}`, ariaLabel: `Close ${name}` }),
  );
}

function roleButton(source, role, text) {
  const assign = () => source.update({ role });
  return button(".link", text, assign, { name: `role ${source.id}` });
}

/** What was carried over to the ledger on show, or could be. */
export function carryNotices({ labelling }) {
  const { carried } = labelling.value.file;
  const earlier = earlierSources();
  const offers = ledgers().filter((other) => other !== activeLedger() && answersOf(other).length);
  const names = earlier.map(({ name }) => name).join(" and ");
  const words =
    labelling.pending && !carried
      ? `Carrying answers over from ${names}…`
      : `${count(carried, "answer")} carried over from ${names}.`;
  const undo = (source) =>
    roleButton(source, "ledger", `Open ${earlier.length > 1 ? source.name : "it"} as a ledger`);
  return [
    earlier.length > 0 && notice("good", words, earlier.map(undo)),
    offers.map((other) =>
      notice(
        "plain",
        `${other.name} has answers.`,
        roleButton(other, "earlier", "Carry them over"),
      ),
    ),
  ];
}
