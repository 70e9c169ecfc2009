// One picture and what the server made of it.

import { cancelled, request } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { release } from "../shared/files.js";
import { Query } from "../shared/query.js";

const AT_ONCE = 3;

// Each picture has a request of its own, so that a bad one spoils no other.
const queues = Array.from({ length: AT_ONCE }, () => Promise.resolve());

function inTurn(job) {
  const done = queues.shift().then(job);
  queues.push(done.catch(() => {}));
  return done;
}

export class Entry {
  url;
  content;
  #version = 0;
  #cancelling;

  constructor(name, kind, onChange) {
    Object.assign(this, { name, kind });
    this.reading = new Query(onChange);
  }

  /** The prediction, once there is one. */
  get result() {
    return this.reading.problem ? undefined : this.reading.value;
  }

  /** What was read. Empty for a blank. */
  get text() {
    return String(this.result?.[this.kind.field] ?? "");
  }

  /** `content` is a Blob, or a promise of one. */
  read(content) {
    this.content = content;
    if (!this.reading.pending) this.#cancelling = new AbortController();
    const ask = async (signal) => {
      const picture = await content;
      signal.throwIfAborted();
      release(this.url);
      this.url = URL.createObjectURL(picture);
      const body = new FormData();
      body.append("files", picture, this.name);
      const call = { query: this.kind.query(), body, signal };
      return (await request(this.kind.route, call)).predictions[0];
    };
    this.reading.want(++this.#version, (signal) =>
      inTurn(() => ask(AbortSignal.any([signal, this.#cancelling.signal]))),
    );
  }

  cancel() {
    this.#cancelling.abort(cancelled());
  }

  /** The picture, or its kind of file where the browser cannot show it. */
  thumbnail() {
    const frame = h("span.thumbnail");
    const onerror = () => frame.replaceChildren(this.name.split(".").at(-1).slice(0, 4));
    if (this.url) frame.append(h("img", { loading: "lazy", alt: "", onerror, src: this.url }));
    return frame;
  }

  discard() {
    this.reading.forget();
    release(this.url);
  }
}
