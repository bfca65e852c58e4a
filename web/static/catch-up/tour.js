// A walk through the diffs of some turns, one file at a time. It draws nothing.

import { get, latest } from "../core/api.js";
import { isOpen } from "../review/findings.js";

export class Tour {
  index = 0; // in `turns`
  event = null; // the turn at `index`, once it is loaded
  path = null; // null in a turn that changed nothing
  diff = null;
  error = null;
  #moves = Promise.resolve();
  #newestDiff = latest();

  /**
   * @param {string[]} turns  event ids, in the order of the walk
   * @param {() => void} changed
   */
  constructor(turns, changed) {
    Object.assign(this, { turns, changed });
  }

  get paths() {
    return this.event?.files.map(({ path }) => path) ?? [];
  }

  /** Whether step() would lead anywhere. */
  canStep(direction) {
    return this.#neighbour(direction) !== undefined || this.index + direction in this.turns;
  }

  /** Go to the next (1) or previous (-1) file, across turns. */
  step(direction) {
    this.#move(() => {
      const path = this.#neighbour(direction);
      if (path) return this.showFile(path);
      return this.#enter(this.index + direction, ({ files }) => files.at(direction > 0 ? 0 : -1)?.path);
    });
  }

  stepTurn(direction) {
    this.#move(() => this.#enter(this.index + direction, () => null));
  }

  /** Go to the file of a turn's first open finding. */
  visitFinding(id) {
    const flaggedPath = ({ findings }) => findings.filter(isOpen).find(({ path }) => path)?.path;
    this.#move(() => this.#enter(this.turns.indexOf(id), flaggedPath));
  }

  /** Go to a turn: to `path`, or else to its first file. */
  visit(id, path = null) {
    this.#move(() => this.#enter(this.turns.indexOf(id), () => path));
  }

  showFile(path) {
    [this.path, this.diff, this.error] = [path, null, null];
    this.changed();
    this.#loadDiff();
  }

  /** Take in a turn from the stream. The current diff stays until the new one has loaded. */
  put(event) {
    if (event.event_id !== this.event?.event_id) return;
    const before = JSON.stringify([this.event.files, this.event.log_gone]);
    this.event = event;
    if (!this.paths.includes(this.path)) return this.showFile(this.paths[0] ?? null);
    if (before !== JSON.stringify([event.files, event.log_gone])) this.#loadDiff();
    this.changed();
  }

  #neighbour(direction) {
    return this.paths[this.paths.indexOf(this.path) + direction];
  }

  /** Keys may be pressed faster than turns load, and each must count from where the one before it led. */
  #move(work) {
    this.#moves = this.#moves.then(work);
  }

  async #enter(index, choosePath) {
    if (!(index in this.turns)) return;
    try {
      const event = await get("/api/event", { event_id: this.turns[index] });
      Object.assign(this, { index, event });
      const wanted = [choosePath(event), this.paths[0]];
      this.showFile(wanted.find((path) => this.paths.includes(path)) ?? null);
    } catch (error) {
      this.#newestDiff(null);
      Object.assign(this, { index, event: null, path: null, diff: null, error });
      this.changed();
    }
  }

  async #loadDiff() {
    const asked = this.path && get("/api/diff", { event_id: this.event.event_id, file: this.path });
    try {
      [this.diff, this.error] = [(await this.#newestDiff(asked))?.files[0], null];
    } catch (error) {
      this.error = error;
    }
    this.changed();
  }
}
