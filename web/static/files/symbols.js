// The symbols of a guide. Each unfolds into its code, the names that it calls, and its users.

import { fold, h } from "../core/dom.js";
import { editorLink } from "../core/editor.js";
import { t, tOr } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { codeBlock } from "./code.js";
import { userList } from "./users.js";

const PREVIEW_LINES = 30;

/** A function that draws one of the guide's symbols as a list item, a member indented under its owner. */
export function symbolRows(guide) {
  const starts = startsByName(guide);
  return (symbol) => {
    const { name, start } = symbol;
    const owner = name.slice(0, Math.max(name.lastIndexOf("."), 0));
    const member = starts.has(owner);
    const label = h("code", { title: name }, member ? name.slice(owner.length + 1) : name);
    const key = starts.get(name) === start ? name : `${name} ${start}`; // overloads share a name
    return h("li", { key }, symbolFold({ class: ["symbol", member && "member"] }, label, symbol, guide, starts));
  };
}

/** The block that runs when the file is started. */
export function startupBlock(guide) {
  const label = h("span", t("guide.startup_block"));
  return symbolFold({ class: "symbol" }, label, { ...guide.startup, kind: "" }, guide, startsByName(guide));
}

/** The innermost symbol that is known to hold this line, or else the constant. */
export function symbolAt({ symbols, constants }, line) {
  const holds = ({ start, end, code_start: first = start }) => first <= line && line <= (end ?? start);
  return symbols.findLast(holds) ?? constants.find(holds);
}

function startsByName({ symbols }) {
  return new Map(symbols.map(({ name, start }) => [name, start]));
}

function symbolFold(props, label, symbol, { path, worktree, code_too_large: tooLarge }, starts) {
  const { name, kind, code_start: first, start, end, calls } = symbol;
  const summary = [
    label,
    h("small", { class: "grow muted" }, kind && tOr(`guide.kind.${kind}`, kind)),
    h("small", { class: "range muted" }, end === start ? start : `${start}–${end ?? "?"}`),
  ];
  return fold(props, summary, () => [
    !tooLarge && end === null && h("p", { class: "notice warn" }, t("guide.partial")),
    !tooLarge && codeBlock(path, first, end ?? start + PREVIEW_LINES - 1),
    h("div", { class: "symbol-foot" }, callList(calls, path, starts), editorLink(path, start, "small", worktree)),
    kind && !tooLarge && userList(path, name, start),
  ]);
}

/** A call leads to its definition when that is in this file; the code links the others. */
function callList(calls, path, starts) {
  const item = ({ name, symbol, module }) =>
    starts.has(symbol) ? pathLink(path, starts.get(symbol), name) : h("code", { title: module }, name);
  return h("div", { class: "calls" }, calls.length > 0 && h("small", t("guide.calls")), calls.map(item));
}
