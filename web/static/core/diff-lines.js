// Draws the lines of a diff, for the review and for a turn: syntax colour, changed words, in one column or two.

import { h } from "./dom.js";
import { drawTokens, tokenize } from "./syntax.js";
import { changedWords } from "./changed-words.js";

const KINDS = { "+": "added", "-": "removed" };
const TAGS = { "+": "ins", "-": "del" };
const LOOK_AHEAD = 4; // added lines that are tried as the replacement of a removed one

/**
 * @typedef {object} Line
 * @property {"+"|"-"|" "} mark
 * @property {string} text
 * @property {?number} old  its number on the old side
 * @property {?number} new
 * @property {?string} author  the turn that added or removed it
 * @property {boolean} startsRun  it is changed, and the line before it is not or has another author
 * @property {import("./syntax.js").Token[]} tokens
 * @property {string} [key]  tells it from the other lines of its file; side by side needs it
 * @property {number[][]} changed  ranges of the text
 */

/** @returns {Line[]} the lines of a hunk of the file `path` */
export function linesOf({ lines: texts, old_start: old, new_start: fresh, authors = [] }, path) {
  const lines = texts.map((text, index) => ({
    mark: text[0] ?? " ",
    text: text.slice(1),
    old: text[0] === "+" || old === null ? null : old++,
    new: text[0] === "-" || fresh === null ? null : fresh++,
    author: authors[index] ?? null,
    changed: [],
  }));
  for (const other of "+-") {
    const side = lines.filter(({ mark }) => mark !== other);
    const code = side.map(({ text }) => text);
    const tokens = tokenize(code, path);
    for (const [index, line] of side.entries()) line.tokens = tokens[index];
  }
  for (const { removed, added } of blocksOf(lines)) {
    markChangedWords(removed, added);
    // Lines that were replaced need no author of their own, unless another turn removed them.
    const named = [...removed.filter(({ author }) => !added.length || (author && author !== added[0].author)), ...added];
    for (const [index, line] of named.entries()) line.startsRun = named[index - 1]?.author !== line.author;
  }
  return lines;
}

/**
 * The rows that show these lines, as children of an element of the class "patch".
 * @param {Line[]} lines
 * @param {object} [hooks]
 * @param {boolean} [hooks.sideBySide]
 * @param {(line: Line) => object} [hooks.props]  more properties of a line's element
 * @param {(line: Line) => object[]} [hooks.tokens]  its tokens, with the names that `drawName` draws
 * @param {(token: object) => any} [hooks.drawName]
 * @param {(line: Line) => any} [hooks.beside]  what stands at the end of a line
 * @param {(line: Line) => any} [hooks.under]  what stands under it
 */
export function drawLines(lines, hooks = {}) {
  const under = (line) => line && hooks.under?.(line);
  if (!hooks.sideBySide) return lines.map((line) => [drawLine(line, hooks), under(line)]);
  const half = (line) => (line ? drawLine(line, hooks) : h("div", { class: "patch-blank" }));
  const pair = (left, right) => [
    h("div", { key: `pair ${(right ?? left).key}`, class: "patch-pair" }, half(left), half(right)),
    [...new Set([left, right])].map(under),
  ];
  return blocksOf(lines).map(({ same, removed, added }) => {
    const length = Math.max(removed.length, added.length);
    return same ? pair(same, same) : Array.from({ length }, (_, index) => pair(removed[index], added[index]));
  });
}

/** Each unchanged line as `same`, and each run of changed ones as `removed` and `added`. */
function blocksOf(lines) {
  const blocks = [];
  for (const line of lines) {
    const kind = KINDS[line.mark];
    if (!kind || !blocks.length || blocks.at(-1).same) blocks.push({ same: !kind && line, removed: [], added: [] });
    if (kind) blocks.at(-1)[kind].push(line);
  }
  return blocks;
}

function markChangedWords(removed, added) {
  let next = 0;
  for (const [index, line] of removed.entries()) {
    for (const [offset, other] of added.slice(next, next + LOOK_AHEAD).entries()) {
      const ranges = changedWords(line.text, other.text);
      if (!ranges) continue;
      const rival = removed[index + 1] && changedWords(removed[index + 1].text, other.text);
      if (rival && 2 * sizeOf(rival[1]) < sizeOf(ranges[1])) break; // it replaced the next line, not this one
      [line.changed, other.changed] = ranges;
      next += offset + 1;
      break;
    }
  }
}

function sizeOf(ranges) {
  return ranges.reduce((sum, [start, end]) => sum + end - start, 0);
}

/** Numbers and marks are drawn by the style sheet, so that copying gives only the code. */
function drawLine(line, { props, beside, tokens, drawName }) {
  const { class: classes = [], ...more } = props?.(line) ?? {};
  return h(
    "div",
    { class: ["patch-line", KINDS[line.mark], ...classes], ...more },
    h("span", { class: "patch-numbers", "data-old": line.old, "data-new": line.new }),
    h(TAGS[line.mark] ?? "span", { class: "patch-code" }, drawCode(tokens?.(line) ?? line.tokens, line.changed, drawName)),
    beside?.(line),
  );
}

function drawCode(tokens, changed, drawName) {
  const edges = [0, ...changed.flat(), Infinity];
  return edges.slice(1).map((end, index) => {
    const part = drawTokens(sliceTokens(tokens, edges[index], end), drawName);
    return index % 2 ? h("mark", part) : part;
  });
}

function sliceTokens(tokens, start, end) {
  let offset = 0;
  return tokens.flatMap(({ text, ...rest }) => {
    const part = text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += text.length;
    return part ? [{ ...rest, text: part }] : [];
  });
}
