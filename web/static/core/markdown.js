// Markdown as elements. No HTML in the text is ever interpreted, and no image is fetched.

import { h } from "./dom.js";

const DEEPEST = 8; // of quotes, lists and emphasis; anything deeper stays as it was written
const LONGEST_MARKED = 5000; // characters of one line; looking for marks in a longer one could stall the page

const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6}) +(.*)/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)([-*+]|\d{1,9}[.)]) +/;
const TASK = /^\[([ xX])\] /;
const DIVIDER_CELL = /^:?-+:?$/;
const INLINE = new RegExp(
  [
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /(?<!`)(?<ticks>`+)(?<code>[^`]|[^`].*?[^`])\k<ticks>(?!`)/,
    /!?\[(?<label>[^[\]]*)\]\((?<target>(?:[^\s()]|\([^\s()]*\))+)(?: "[^"]*")?\)/,
    /<(?<bracketed>https?:\/\/[^\s<>]+)>/,
    /(?<bare>https?:\/\/[!#-'+-;=?-Z_a-z~]*[\w/=#])/,
    /\*\*(?<strong>[^\s*](?:.*?\S)??|\*\S.*?\*)\*\*(?!\*)/,
    /~~(?<del>\S(?:.*?\S)??)~~/,
    /(?<![\w*/])(?<mark>[*_])(?<em>[^\s*_](?:[^*]*?[^\s*_])??)\k<mark>(?![\w*])/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

/** Each takes the lines and a place in them, and gives [element, the place after it] if its block starts there. */
const BLOCKS = [fenced, heading, rule, quote, list, table];

/**
 * The blocks of `text`, for a parent of the class "markdown". Code is in `pre`. Only http(s) addresses become links.
 * @param {string} text
 * @returns {Element[]}
 */
export function markdown(text) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/^\t+/, (tabs) => "    ".repeat(tabs.length)));
  return blocks(lines, 0);
}

function blocks(lines, depth) {
  if (depth > DEEPEST) return [h("pre", lines.join("\n"))];
  const elements = [];
  let paragraph = [];
  const endParagraph = () => {
    if (paragraph.length > 0) elements.push(h("p", paragraph.map((line, index) => [index > 0 && "\n", inline(line)])));
    paragraph = [];
  };
  for (let at = 0; at < lines.length; ) {
    const block = (paragraph.length === 0 && indented(lines, at)) || blockAt(lines, at, depth);
    if (block || !lines[at].trim()) endParagraph();
    else paragraph.push(lines[at].trim());
    if (block) elements.push(block[0]);
    at = block ? block[1] : at + 1;
  }
  endParagraph();
  return elements;
}

function blockAt(lines, at, depth) {
  for (const read of BLOCKS) {
    const block = read(lines, at, depth);
    if (block) return block;
  }
  return null;
}

/** The first place from `at` whose line fails `belongs`. */
function endOf(lines, at, belongs) {
  while (at < lines.length && belongs(lines[at])) at += 1;
  return at;
}

function indentOf(line) {
  return line.length - line.trimStart().length;
}

function outdent(line, width) {
  return line.slice(Math.min(width, indentOf(line)));
}

function codeBlock(lines, indent) {
  const code = lines.map((line) => outdent(line, indent)).join("\n");
  return h("pre", code.trimEnd());
}

function fenced(lines, at) {
  const [, indent, fence] = FENCE.exec(lines[at]) ?? [];
  if (!fence) return null;
  const end = endOf(lines, at + 1, (line) => !(line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim())));
  return [codeBlock(lines.slice(at + 1, end), indent.length), end + 1];
}

function indented(lines, at) {
  if (!lines[at].trim() || indentOf(lines[at]) < 4 || ITEM.test(lines[at]) || FENCE.test(lines[at])) return null;
  const end = endOf(lines, at, (line) => !line.trim() || indentOf(line) >= 4);
  return [codeBlock(lines.slice(at, end), 4), end];
}

/** They start at h4, below the page's own headings. */
function heading(lines, at) {
  const [, marks, text] = HEADING.exec(lines[at]) ?? [];
  return marks && [h(`h${Math.min(Math.max(marks.length + 2, 4), 6)}`, inline(text.replace(/ #+$/, ""))), at + 1];
}

function rule(lines, at) {
  return RULE.test(lines[at]) && [h("hr"), at + 1];
}

function quote(lines, at, depth) {
  const end = endOf(lines, at, (line) => QUOTE.test(line));
  const inner = lines.slice(at, end).map((line) => line.replace(QUOTE, ""));
  return end > at && [h("blockquote", blocks(inner, depth + 1)), end];
}

function list(lines, at, depth) {
  const first = ITEM.exec(lines[at]);
  if (!first) return null;
  const isOrdered = (item) => /\d/.test(item[2]);
  const items = [];
  for (let item = first; item && isOrdered(item) === isOrdered(first); item = ITEM.exec(lines[at] ?? "")) {
    const [opening, indent] = item;
    const end = endOf(lines, at + 1, (line) => !line.trim() || indentOf(line) > indent.length + 1);
    const text = lines[at].slice(opening.length).replace(TASK, (_, mark) => (mark === " " ? "☐ " : "☑ "));
    const rest = lines.slice(at + 1, end).map((line) => outdent(line, opening.length));
    items.push(h("li", blocks([text, ...rest], depth + 1)));
    at = end;
  }
  return [isOrdered(first) ? h("ol", { start: parseInt(first[2], 10) }, items) : h("ul", items), at];
}

function table(lines, at) {
  if (!lines[at].includes("|") || !lines[at + 1]?.includes("|")) return null;
  const dividers = cells(lines[at + 1]);
  if (!dividers.every((cell) => DIVIDER_CELL.test(cell))) return null;
  const alignments = dividers.map((cell) => cell.endsWith(":") && (cell.startsWith(":") ? "centre" : "right"));
  const cell = (tag) => (text, column) => h(tag, { class: alignments[column] }, inline(text));
  const row = (tag) => (line) => h("tr", cells(line).map(cell(tag)));
  const end = endOf(lines, at + 2, (line) => line.includes("|"));
  const body = h("tbody", lines.slice(at + 2, end).map(row("td")));
  return [h("div", { class: "table" }, h("table", h("thead", row("th")(lines[at])), body)), end];
}

function cells(line) {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function inline(text, depth = 0) {
  if (depth > DEEPEST || text.length > LONGEST_MARKED) return text;
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(INLINE)) {
    parts.push(text.slice(done, match.index), span(match.groups, depth + 1));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

function span({ escaped, code, label, target, bracketed, bare, ...emphasis }, depth) {
  if (escaped) return escaped;
  if (code) return h("code", code);
  if (target) return link(target, label ? inline(label, depth) : target);
  if (bracketed ?? bare) return link(bracketed ?? bare, bracketed ?? bare);
  const tag = ["strong", "del", "em"].find((name) => emphasis[name]);
  return h(tag, inline(emphasis[tag], depth));
}

function link(target, label) {
  if (!/^https?:\/\//i.test(target)) return h("span", { title: target }, label);
  return h("a", { href: target, title: target, target: "_blank", rel: "noopener noreferrer" }, label);
}
