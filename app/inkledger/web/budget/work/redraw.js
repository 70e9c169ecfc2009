// Tells the budget tool that something it shows has changed.

let draw;
let due = false;

export const onChange = (listener) => (draw = listener);

/** Draws once the running code has ended, so that several changes make one drawing. */
export function changed() {
  if (due || !draw) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}
