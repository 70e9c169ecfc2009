// Builds elements. Strings always become text nodes, so nothing from a file is read as markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("p.muted", { title }, "text", child)`. Children that are false, null or "" are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  element.append(...present(children));
  return Object.assign(element, properties);
}

/** Replaces an element's children. Focus stays with the control that has the same `name`. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.name;
  element.replaceChildren(...present(children));
  if (focused) element.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
}

const drawnFrom = new WeakMap();

/** Whether `inputs` differ from last time, so that a redraw never wipes what someone is typing. */
export function outdated(element, ...inputs) {
  const before = drawnFrom.get(element);
  drawnFrom.set(element, inputs);
  return before?.length !== inputs.length || inputs.some((input, at) => input !== before[at]);
}

export const button = (selector, text, onclick, properties = {}) =>
  h(`button${selector}`, { type: "button", onclick, ...properties }, text);

export const option = (value, text = value) => h("option", { value }, text);

/** Gives a list its `[value, text]` options and its value. It is refilled only if they differ. */
export function offer(select, options, value) {
  if (outdated(select, JSON.stringify(options))) {
    fill(
      select,
      options.map((pair) => option(...pair)),
    );
  }
  select.value = value;
  return select;
}

export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, value);
  }
  return element;
}

/** Calls `action` once typing pauses. */
export function afterPause(action, milliseconds = 350) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
