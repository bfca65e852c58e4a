// What a file's guide says. Each section is a function of the guide, and may return nothing.

import { openBank } from "../ask/bank.js";
import { copyText } from "../core/dialog.js";
import { fold, h } from "../core/dom.js";
import { editorLink } from "../core/editor.js";
import { statusLetter } from "../core/file-marks.js";
import { formatNumber, t, tOr } from "../core/i18n.js";
import { link, pathLink } from "../core/links.js";
import { agentAndTime, languageName, titleOf } from "../core/names.js";
import { state } from "../core/state.js";
import { readingSteps } from "../models/reading-steps.js";
import { listsOf, rowList } from "../system/rows.js";
import { codeBlock } from "./code.js";
import { startupBlock, symbolAt, symbolRows } from "./symbols.js";
import { showInTree } from "./tree-view.js";
import { userList } from "./users.js";

const SECTIONS = [overview, chosenLine, system, startup, symbols, wholeFile, readingSteps, imports, history, concepts];
const SECTIONS_WITHOUT_TEXT = [whyNoText, imports, history];

const LINES_AROUND = { before: 4, after: 24, mostBefore: 16 };
const SHORT_LIST = 8;
const SHORT_SYMBOL_LIST = 14;

/** The body of the drawer. */
export function guideSections(guide) {
  return (guide.missing || guide.unreadable ? SECTIONS_WITHOUT_TEXT : SECTIONS).map((draw) => draw(guide));
}

/** The body of the drawer for a folder, such as a Go package that a file imports. */
export function folderSections(paths) {
  return section("files", t("guide.folder_files"), paths.length, pathList(paths, paths.length));
}

/** A titled part of the guide. `count` may be null. */
function section(key, title, count, ...children) {
  const heading = h("h3", title, count !== null && h("small", { class: "muted" }, formatNumber(count)));
  return h("section", { key, class: `guide-${key}` }, heading, children);
}

function whyNoText({ missing }) {
  return h("p", { class: "notice warn" }, t(missing ? "guide.missing" : "guide.no_text"));
}

function overview({ path, role, language, lines, summary, component, worktree, code_too_large: tooLarge }) {
  const action = (label, onclick) => h("button", { class: "button small", onclick }, label);
  const onMap = { view: "architecture", component, inside: null, file: null, line: null };
  return h(
    "section",
    { key: "overview", class: "guide-overview stack" },
    worktree && h("p", { class: "notice" }, t("guide.only_in_worktree", { folder: worktree })),
    tooLarge && h("p", { class: "notice warn" }, t("guide.code_too_large")),
    summary && h("p", { class: "prose" }, summary),
    h(
      "div",
      { class: "wrap" },
      h("span", { class: "tag" }, tOr(`files.role.${role}`, role)),
      language && h("span", { class: "tag" }, languageName(language)),
      h("small", { class: "muted" }, t("guide.lines", { count: lines })),
    ),
    h(
      "div",
      { class: "wrap" },
      editorLink(path, Number(state.line) || 1, "button small", worktree),
      component && link(onMap, { class: "button small" }, t("guide.show_on_map")),
      !worktree && action(t("guide.show_in_tree"), () => showInTree(path)),
      action(t("guide.copy_path"), () => copyText(path)),
    ),
  );
}

function chosenLine(guide) {
  const line = Number(state.line);
  if (!Number.isInteger(line) || line < 1 || guide.code_too_large) return null;
  if (line > guide.lines) return h("p", { class: "notice warn" }, t("guide.no_such_line", { line: String(line) }));
  const symbol = symbolAt(guide, line);
  const title = t(symbol ? "guide.line_in" : "guide.line", { line: String(line), symbol: symbol?.name });
  const isDefinition = symbol?.start === line;
  const showsItsStart = symbol?.code_start && (isDefinition || line - symbol.code_start <= LINES_AROUND.mostBefore);
  const start = showsItsStart ? symbol.code_start : Math.max(1, line - LINES_AROUND.before);
  const end = isDefinition && symbol.end ? symbol.end : Math.min(symbol?.end ?? Infinity, line + LINES_AROUND.after);
  const users = symbol && userList(guide.path, symbol.name, line);
  return section("line", title, null, codeBlock(guide.path, start, end, line), users);
}

function startup(guide) {
  return guide.startup && section("startup", t("guide.startup"), null, startupBlock(guide));
}

function symbols(guide) {
  const count = guide.symbols.length;
  return (
    count > 0 &&
    section("symbols", t("guide.symbols"), count, shortList(guide.symbols, symbolRows(guide), SHORT_SYMBOL_LIST))
  );
}

function wholeFile({ path, lines, symbols: found, code_too_large: tooLarge }) {
  const props = { key: "whole", class: "whole-file", open: found.length === 0 && !state.line && lines <= 60 };
  return lines > 0 && !tooLarge && fold(props, t("guide.whole_file"), () => codeBlock(path, 1, lines));
}

function system({ path, system }) {
  return listsOf(system).map(({ kind, rows }) =>
    section(
      kind,
      t(`system.${kind}`),
      rows.length,
      rowList(rows.slice(0, SHORT_LIST), path),
      rows.length > SHORT_LIST &&
        fold({}, t("system.more", { count: rows.length - SHORT_LIST }), () => rowList(rows.slice(SHORT_LIST), path)),
    ),
  );
}

function imports(guide) {
  const list = (paths, none) => (paths.length ? pathList(paths) : h("p", { class: "muted small" }, none));
  if (guide.system.unread_languages.includes(guide.language)) {
    const languages = languageName(guide.language);
    return h("p", { key: "unread", class: "notice" }, t("system.unread", { languages }));
  }
  if (guide.imported_by.length === 0 && (!guide.language || guide.missing)) return null;
  return h(
    "div",
    { key: "relations", class: "guide-relations" },
    section("imports", t("guide.imports"), guide.imports.length, list(guide.imports, t("guide.no_imports"))),
    section(
      "importers",
      t("guide.imported_by"),
      guide.imported_by.length,
      list(guide.imported_by, t("guide.no_importers")),
    ),
  );
}

function history({ history: turns }) {
  const row = ({ event_id: turn, agent_id: agent, occurred_at: time, title, status }) =>
    h(
      "li",
      { key: turn, class: "row" },
      statusLetter(status),
      link({ turn }, { class: "clip grow" }, titleOf({ title })),
      h("small", { class: "muted" }, agentAndTime(agent, time)),
    );
  const body = turns.length ? shortList(turns, row) : h("p", { class: "muted small" }, t("guide.no_history"));
  return section("history", t("guide.history"), turns.length, body);
}

function concepts({ concepts: entries }) {
  const row = ({ id, term, summary }) =>
    h(
      "li",
      { key: id },
      h("button", { class: "link", onclick: () => openBank(id) }, term),
      h("p", { class: "prose" }, summary),
    );
  return entries.length > 0 && section("concepts", t("guide.concepts"), null, h("ul", entries.map(row)));
}

function pathList(paths, shown) {
  return shortList(paths, (path) => h("li", { key: path }, pathLink(path)), shown);
}

/** The first few items, and the rest in a fold unless there are only one or two. */
function shortList(items, row, shown = SHORT_LIST) {
  if (items.length <= shown + 2) return h("ul", items.map(row));
  const rest = () => h("ul", items.slice(shown).map(row));
  return [
    h("ul", items.slice(0, shown).map(row)),
    fold({ class: "rest" }, t("common.show_more", { count: items.length - shown }), rest),
  ];
}
