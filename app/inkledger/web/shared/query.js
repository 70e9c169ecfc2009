// Keeps one answer from the server up to date.

/** One request runs at a time. Wishes made meanwhile collapse into the last of them. */
export class Query {
  value;
  problem;
  #wanted;
  #running;

  constructor(onChange) {
    this.onChange = onChange;
  }

  get pending() {
    return Boolean(this.#running);
  }

  /** Calls `ask(signal)`, unless `inputs` are those of the last wish. */
  want(inputs, ask) {
    const key = JSON.stringify(inputs);
    if (key === this.#wanted?.key) return;
    this.#wanted = { key, ask };
    if (!this.#running) this.#run();
  }

  retry = () => {
    if (!this.#running) this.#run();
    this.onChange();
  };

  forget() {
    this.#running?.abort();
    this.value = this.problem = this.#wanted = this.#running = undefined;
  }

  async #run() {
    const wish = this.#wanted;
    const { signal } = (this.#running = new AbortController());
    this.problem = undefined;
    const [outcome] = await Promise.allSettled([wish.ask(signal)]);
    if (signal.aborted) return;
    if (outcome.status === "fulfilled") this.value = outcome.value;
    else this.problem = outcome.reason;
    this.#running = undefined;
    if (wish !== this.#wanted) this.#run();
    this.onChange();
  }
}
