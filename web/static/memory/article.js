// A note as Markdown, with its wiki links, relations and cited turns.
//
// What Markdown does not know is swapped for a numbered placeholder before rendering, and for its element afterwards.

import { h } from "../core/dom.js";
import { t, tOr } from "../core/i18n.js";
import { link, pathLink } from "../core/links.js";
import { markdown } from "../core/markdown.js";
import { titleOf } from "./lists.js";

const EVENT_ID = /^[0-9a-f]{20}$/;
const WIKI_LINK = /\[\[[^[\]|\n]{1,300}(?:\|[^[\]\n]{0,300})?\]\]/g;
const ARROW = /(?<=\]\]) *--\(([^()\n]{1,60})\)--> *(?=\[\[)/g;
const BLOCK_ID = /[ \t]\^[A-Za-z0-9-]{1,64}[ \t]*$/;
const INFERRED = /(?<=^- )\(inferred\)(?= )/;
const COMMENT = /^<!--.*-->\s*$/;
const NO_PLACE_FOR_A_MARK = /^\s*(?:```|~~~)|^[\s|:*_=-]*$/;
const PLACEHOLDER = /\uE000(\d+)\uE001/;

/**
 * @param {{text: string, blocks: object[]}} note
 * @param {{line?: number, anchor?: string, match?: string}} place what to highlight
 * @param {(place: object, label: string) => Element} noteLink
 */
export function article(note, place, noteLink) {
  const held = []; // {source, element}
  const hold = (source, element) => `\uE000${held.push({ source, element }) - 1}\uE001`;
  const blocks = new Map(note.blocks.map((block) => [block.line, block]));
  const target = targetOf(note.blocks, place);
  const mark = h("mark", { class: "target" });
  const lines = note.text.replaceAll("\uE000", "\uFFFD").split("\n");
  const prepared = lines.map((line, index) => {
    const block = blocks.get(index + 1);
    if (!block) return COMMENT.test(line) || index + 1 < note.blocks[0]?.line ? "" : line;
    const swapped = withPlaceholders(line, block, hold, noteLink);
    if (block !== target || NO_PLACE_FOR_A_MARK.test(line)) return swapped;
    return swapped.replace(/(?: ?\|)? ?$/, (end) => hold("", mark) + end);
  });
  const body = note.blocks.length ? markdown(prepared.join("\n")) : [];
  const element = h("article", { class: "memory-note markdown" }, body);
  fillPlaceholders(element, held);
  // The mark stands at the end of its line, and takes in what comes before it there.
  while (mark.previousSibling && mark.previousSibling.nodeValue !== "\n") mark.prepend(mark.previousSibling);
  if (note.blocks.length === 0 || (note.blocks.length === 1 && isPlainTitle(note)))
    element.append(h("p", { class: "muted" }, t("memory.blank")));
  return element;
}

/** The kind of a relation, in the reader's language if TopoCode knows it. */
export function relationName(kind) {
  return tOr(`memory.relation.${kind.replaceAll(" ", "_")}`, kind);
}

/** Whether this is the heading with which TopoCode begins a note, which comes with front matter. */
function isPlainTitle({ blocks: [only] }) {
  return only.kind === "heading" && only.line > 1;
}

function targetOf(blocks, { line, anchor, match }) {
  const words = match?.replace(/^…|…$/g, "");
  const holds = ({ spans }) => textOf(spans).includes(words);
  const matched = words && (blocks.find((block) => block.line > line && holds(block)) ?? blocks.find(holds));
  if (matched) return matched;
  const sought = anchor ? blocks.find((block) => block.anchor === anchor)?.line : line;
  const found = blocks.findLast((block) => block.line <= sought && (!anchor || block.kind === "heading"));
  return found === blocks[0] ? undefined : found;
}

function textOf(spans) {
  return spans
    .map((span) => span.text)
    .join("")
    .replace(/\s+/g, " ");
}

function withPlaceholders(line, { kind, spans, anchor }, hold, noteLink) {
  const links = spans.filter((span) => span.kind === "link");
  const turn = EVENT_ID.test(anchor) ? link({ turn: anchor }, { class: "memory-turn" }, t("memory.show_turn")) : "";
  return (kind === "heading" ? line.replace(/(?<=^#+ ).*/, titleOf) : line)
    .replace(ARROW, (source, name) => hold(source, h("span", { class: "memory-relation" }, relationName(name), " →")))
    .replace(WIKI_LINK, (source) => (links.length ? hold(source, wikiLink(links.shift(), noteLink)) : source))
    .replace(INFERRED, (source) => hold(source, h("span", { class: "tag warn" }, t("memory.inferred"))))
    .replace(BLOCK_ID, (source) => hold(source, turn));
}

function wikiLink({ text, note, name, anchor }, noteLink) {
  if (note) return noteLink({ path: note, anchor }, text);
  if (EVENT_ID.test(anchor)) return link({ turn: anchor }, {}, text);
  // A file without a note has a guide.
  return name.startsWith("files/")
    ? pathLink(text)
    : h("span", { class: "memory-unwritten", title: t("memory.unwritten") }, text);
}

/** Code gets back the characters that were written. */
function fillPlaceholders(root, held) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) if (PLACEHOLDER.test(walker.currentNode.nodeValue)) texts.push(walker.currentNode);
  for (const text of texts) {
    const code = text.parentElement.closest("pre, code");
    const parts = text.nodeValue.split(PLACEHOLDER).map((part, index) => {
      if (index % 2 === 0) return part;
      if (code && !held[part].source) code.classList.add("target");
      return code ? held[part].source : held[part].element;
    });
    text.replaceWith(...parts.filter(Boolean));
  }
}
