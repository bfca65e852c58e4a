// What an open review knows: the change, the diffs that have been loaded, and what the reader has folded and viewed.

import { get, latest, post } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { readDiffLinks, readWorktreeLinks } from "../core/name-links.js";
import { recall, remember } from "../core/state.js";
import { FileDiff } from "./file-diff.js";
import { createRemarks } from "./remarks.js";

const FILES_PER_REQUEST = 20;

export class Review {
  change = null;
  error = null;
  sideBySide = recall("side_by_side", false, null);
  #entries = new Map();
  #present = new Map(); // from each name that a file has or had to the one that it has
  #newest = latest();

  /**
   * @param {{branch: string}|{session: string}} subject
   * @param {() => void} redraw
   */
  constructor(subject, redraw) {
    Object.assign(this, { subject, redraw });
    this.remarks = createRemarks(subject, (path) => this.touch(path));
  }

  /**
   * What is kept for a file. `stamp` tells which state of it was last asked for, and `version` counts its changes.
   * @returns {{diff?: FileDiff, error?: Error, folded?: boolean, whole?: boolean, stamp?: string, version: number}}
   */
  entry(path) {
    if (!this.#entries.has(path)) this.#entries.set(path, { version: 0 });
    return this.#entries.get(path);
  }

  /** Have a file drawn again, or without a path all of them. */
  touch(path) {
    for (const entry of path ? [this.entry(path)] : this.#entries.values()) entry.version++;
    this.redraw();
  }

  /** Load the change, or bring it up to date. What is on show stays if that fails. */
  async load() {
    try {
      const change = await this.#newest(get("/api/change", this.subject));
      change.files = withRenamesAsOne(change.files);
      for (const file of change.files) {
        const before = this.file(file.path);
        if (before?.viewed && !file.viewed) delete this.entry(file.path).folded;
      }
      const renamed = change.files.filter((file) => file.as_moved).map((file) => [file.moved_from, file.path]);
      this.#present = new Map([...change.files.map(({ path }) => [path, path]), ...renamed]);
      [this.change, this.error] = [change, null];
      this.remarks.load();
    } catch (error) {
      this.error = error;
    }
    this.redraw();
  }

  file(path) {
    return this.change?.files.find((file) => file.path === path);
  }

  /** A turn of the change with its `number`, or null. */
  turn(eventId) {
    const index = this.change.turns.findIndex((turn) => turn.event_id === eventId);
    return index < 0 ? null : { ...this.change.turns[index], number: index + 1 };
  }

  /** The name that a file of the change has now. */
  presentPath(path) {
    return this.#present.get(path);
  }

  /** Those about the file under this name, or under the one that it had. */
  findingsIn(path) {
    return this.change.findings.filter((finding) => this.presentPath(finding.path) === path);
  }

  /** Those about no file of the change. */
  get generalFindings() {
    return this.change.findings.filter(({ path }) => !this.#present.has(path));
  }

  isFolded(file) {
    return this.entry(file.path).folded ?? (file.viewed || file.group === "generated");
  }

  setFolded(file, folded) {
    this.entry(file.path).folded = folded;
    this.touch(file.path);
  }

  toggleSideBySide() {
    this.sideBySide = !this.sideBySide;
    remember("side_by_side", this.sideBySide, null);
    this.touch();
  }

  /** The mark shows at once. The server refuses it if the file is no longer what the reader saw. */
  async toggleViewed(file) {
    const viewed = !file.viewed;
    const entry = this.entry(file.path);
    const hash = (!this.isFolded(file) && entry.diff?.answer.content_hash) || file.content_hash;
    Object.assign(file, { viewed, changed_since_viewed: false });
    delete entry.folded;
    this.touch(file.path);
    try {
      await post("/api/change/viewed", { ...this.subject, file: file.path, viewed, hash });
    } catch (error) {
      toastError(error);
      await this.load();
    }
  }

  /** Load the diffs of those of these files that have changed since they were last asked for. */
  loadDiffs(files) {
    const stale = files.filter((file) => this.entry(file.path).stamp !== this.#stampOf(file));
    for (const file of stale) this.entry(file.path).stamp = this.#stampOf(file);
    for (const whole of [false, true]) {
      const paths = stale.map(({ path }) => path).filter((path) => Boolean(this.entry(path).whole) === whole);
      while (paths.length > 0) this.#loadBatch(paths.splice(0, FILES_PER_REQUEST), whole);
    }
  }

  /** Ask for a file's diff again, with `whole` however long it is. */
  reloadDiff(path, whole = false) {
    Object.assign(this.entry(path), { stamp: null, error: null, whole });
    this.touch(path);
  }

  /** Show the lines from `start` to `end` of a fold. */
  async unfold(path, fold, start, end) {
    const { diff } = this.entry(path);
    try {
      const { lines } = await get("/api/change/lines", { ...this.subject, file: path, start, end });
      diff.unfold(fold, start, lines);
      this.touch(path);
    } catch (error) {
      toastError(error);
    }
  }

  /** The hooks that link the names of a diff. They load when it is first drawn, so that they never delay it. */
  linksOf(diff) {
    const { path, hunks } = diff.answer;
    if (!diff.links && hunks.length > 0 && this.file(path).status !== "deleted") {
      diff.links = {};
      const { worktree } = this.change;
      (worktree ? readWorktreeLinks(path, worktree) : readDiffLinks(path)).then((links) => {
        diff.links = links;
        this.touch(path);
      });
    }
    return diff.links;
  }

  #stampOf(file) {
    return [this.change.base_commit, file.content_hash, file.changed_since_viewed, file.turns].join();
  }

  async #loadBatch(paths, whole) {
    const stamps = new Map(paths.map((path) => [path, this.entry(path).stamp]));
    const settle = (path, fields) => {
      if (this.entry(path).stamp !== stamps.get(path)) return;
      Object.assign(this.entry(path), fields);
      this.touch(path);
    };
    try {
      const { files } = await get("/api/change/diff", { ...this.subject, files: paths.join("\n"), whole: whole ? 1 : null });
      for (const answer of files) settle(answer.path, { diff: new FileDiff(answer), error: null });
    } catch (error) {
      for (const path of paths) settle(path, { error });
    }
  }
}

/** The server lists a rename as a deletion and an addition, and gives the addition's diff against the deleted file. */
function withRenamesAsOne(files) {
  const origins = new Set(files.filter((file) => file.as_moved).map((file) => file.moved_from));
  const asOne = (file) => (file.as_moved ? { ...file, ...file.as_moved, status: "modified" } : file);
  return files.filter(({ path }) => !origins.has(path)).map(asOne);
}
