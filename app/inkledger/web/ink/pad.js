// A canvas to draw on with a mouse, pen or finger.

const [PAPER, INK] = ["#fffdf8", "#1b2540"];
const PEN_WIDTH = 0.045; // Of the canvas's height.

export class Pad {
  #last = new Map(); // The latest point of each pointer that is down.

  /** Calls `onInk()` as a stroke begins, and `onStroke(promise of a PNG)` once it ends. */
  constructor(canvas, { onInk, onStroke }) {
    Object.assign(this, { canvas, onInk, onStroke, context: canvas.getContext("2d") });
    Object.assign(this.context, {
      fillStyle: PAPER,
      strokeStyle: INK,
      lineWidth: PEN_WIDTH * canvas.height,
      lineCap: "round",
      lineJoin: "round",
    });
    this.erase();
    canvas.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      this.#last.set(event.pointerId, this.#pointOf(event));
      onInk();
      this.#follow(event);
    };
    canvas.onpointermove = (event) => this.#last.has(event.pointerId) && this.#follow(event);
    canvas.onlostpointercapture = (event) => this.#last.delete(event.pointerId) && this.#finish();
  }

  erase() {
    this.context.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  /** Draws an SVG path, given in the canvas's own units. */
  trace(path) {
    this.onInk();
    this.context.stroke(new Path2D(path));
    this.#finish();
  }

  #pointOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const scale = this.canvas.width / box.width;
    return [(clientX - box.left) * scale, (clientY - box.top) * scale];
  }

  #follow(event) {
    const moves = event.getCoalescedEvents?.() ?? [];
    const points = [...moves, event].map((move) => this.#pointOf(move));
    this.context.beginPath();
    this.context.moveTo(...this.#last.get(event.pointerId));
    for (const point of points) this.context.lineTo(...point);
    this.context.stroke();
    this.#last.set(event.pointerId, points.at(-1));
  }

  #finish() {
    this.onStroke(new Promise((resolve) => this.canvas.toBlob(resolve)));
  }
}
