// One file's diff in the review: its hunks, and the unchanged lines between them that the reader has unfolded.

import { linesOf } from "../core/diff-lines.js";

/** @typedef {{start: number, end: number, shift: number, heading: string}} Fold  hidden lines, by their new numbers */

export class FileDiff {
  /** From the top of the file down: arrays of lines, and folds. */
  parts = [];
  #seen = new Map();

  /** @param {object} answer  of /api/change/diff */
  constructor(answer) {
    this.answer = answer;
    this.newSinceViewed = new Set(answer.new_since_viewed);
    let [start, shift] = [1, 0]; // the next new line, and what makes an old number of it
    for (const hunk of answer.hunks) {
      const lines = this.#linesOf(hunk);
      if (hunk.new_start > start) this.parts.push({ start, end: hunk.new_start - 1, shift, heading: hunk.heading });
      this.parts.push(lines);
      start = (lines.findLast((line) => line.new)?.new ?? hunk.new_start) + 1;
      for (const { mark } of lines) shift += { "-": 1, "+": -1 }[mark] ?? 0;
    }
    const hasMore = answer.hunks.length > 0 && !answer.truncated && start <= answer.new_lines;
    if (hasMore) this.parts.push({ start, end: answer.new_lines, shift, heading: "" });
  }

  /** Every line on show. */
  get lines() {
    return this.parts.filter(Array.isArray).flat();
  }

  /** Show `texts`, which begin at the new line `start`, in place of that part of a fold. */
  unfold(fold, start, texts) {
    const index = this.parts.indexOf(fold);
    if (index < 0) return;
    const hunk = { old_start: start + fold.shift, new_start: start, lines: texts.map((text) => ` ${text}`) };
    const parts = [{ ...fold, end: start - 1, heading: "" }, this.#linesOf(hunk), { ...fold, start: start + texts.length }];
    this.parts.splice(index, 1, ...parts.filter((part) => Array.isArray(part) || part.start <= part.end));
  }

  /** A line's key comes from its text, so that its element survives when lines are added above it. */
  #linesOf(hunk) {
    const lines = linesOf(hunk, this.answer.path);
    for (const line of lines) {
      const text = line.mark + line.text;
      this.#seen.set(text, (this.#seen.get(text) ?? 0) + 1);
      line.key = `${this.#seen.get(text)}${text}`;
    }
    return lines;
  }
}
