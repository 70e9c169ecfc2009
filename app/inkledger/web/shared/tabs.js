// Tabs that follow the arrow keys.

const nameOf = (tab) => tab.getAttribute("aria-controls");

/** Calls `choose` with the id of a tab's panel. Returns a function that marks the current tab. */
export function tabs(list, choose) {
  const all = [...list.children];
  for (const [at, tab] of all.entries()) {
    tab.onclick = () => choose(nameOf(tab));
    tab.onkeydown = (event) => {
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      const next = all.at(to % all.length);
      next.focus();
      next.click();
    };
  }
  return (current) => {
    for (const tab of all) {
      tab.ariaSelected = nameOf(tab) === current;
      tab.tabIndex = nameOf(tab) === current ? 0 : -1;
    }
  };
}
