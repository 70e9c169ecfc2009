// Tells the budget tool that something it shows has changed.

const changes = new EventTarget();

export const changed = () => changes.dispatchEvent(new Event("change"));
export const onChange = (listener) => changes.addEventListener("change", listener);
