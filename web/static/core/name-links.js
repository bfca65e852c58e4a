// Names in code as links to their definitions.

import { cachedGet } from "./cache.js";
import { openMenu } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { link } from "./links.js";
import { navigate, state } from "./state.js";

const LINES_PER_REQUEST = 2000;
const MOST_LINES = 20_000;
const NO_TEXT_NOW = ["file_not_found", "file_too_large", "binary_file", "sensitive_file", "outside_project"];

/** @typedef {{column: number, text: string, sure: boolean, target: object}} Name  one of the `names` of the server */

/** @returns {Promise<Map<number, Name[]>>} the names on these lines of a file, by line */
export async function readNames(file, start, end, worktree = null) {
  const { names } = await cachedGet("/api/names", { file, start, end, worktree });
  return Map.groupBy(names, ({ line }) => line);
}

/**
 * Resolves to the hooks for drawLines() that link the names in this file's diff. They are those of the file as it is now,
 * so a line has them only if its text stands there too: at the same number, or else just once.
 */
export async function readDiffLinks(file) {
  const numbers = new Map(); // by text
  let names = new Map();
  try {
    names = await readNames(file, 1, MOST_LINES);
    for (let start = 1, total = names.size > 0 ? 1 : 0; start <= total; start += LINES_PER_REQUEST) {
      const block = await cachedGet("/api/file_code", { file, start, end: start + LINES_PER_REQUEST - 1 });
      for (const [index, text] of block.lines.entries()) {
        (numbers.get(text) ?? numbers.set(text, []).get(text)).push(start + index);
      }
      total = Math.min(block.total_lines, MOST_LINES);
    }
  } catch (error) {
    warnOfNoLinks(file, error);
  }
  const namesOn = ({ mark, text, new: number }) => {
    const found = (mark !== "-" && numbers.get(text)) || [];
    return names.get(found.length === 1 ? found[0] : found.find((each) => each === number));
  };
  return { tokens: (line) => withNames(line.tokens, namesOn(line)), drawName: nameLink };
}

/** As readDiffLinks(), for a diff whose new side is the file as it stands in this worktree. */
export async function readWorktreeLinks(file, worktree) {
  const names = await readNames(file, 1, MOST_LINES, worktree).catch((error) => warnOfNoLinks(file, error));
  return { tokens: (line) => withNames(line.tokens, names?.get(line.new)), drawName: nameLink };
}

function warnOfNoLinks(file, error) {
  if (!NO_TEXT_NOW.includes(error.code)) console.warn(`Cannot link the names of ${file}: ${error.message}`);
}

/** The tokens of a line, cut so that each of these names is a token of its own that carries its `names`. */
export function withNames(tokens, names = []) {
  if (names.length === 0) return tokens;
  const byColumn = [...Map.groupBy(names, ({ column }) => column)].sort(([one], [other]) => one - other);
  let offset = 0;
  return tokens.flatMap(({ kind, text }) => {
    const [characters, begin, parts] = [[...text], offset, []];
    const slice = (from, to) => characters.slice(from - begin, to - begin).join("");
    let done = begin;
    offset += characters.length;
    for (const [column, meanings] of byColumn) {
      const word = meanings[0].text;
      const end = column + [...word].length;
      if (column < done || slice(column, end) !== word) continue; // it is in another token, or redaction moved it
      parts.push({ kind, text: slice(done, column) }, { kind, text: word, names: meanings });
      done = end;
    }
    return [...parts, { kind, text: slice(done, offset) }].filter((part) => part.text);
  });
}

/** A token of withNames() as a link. Where it may mean several things, it opens a menu of them. */
export function nameLink({ text, names }, { onclick: leave, ...props } = {}) {
  const { sure, target } = names[0];
  const title = names.map((name) => describe(name)).join("\n");
  const shared = { class: ["name-link", !sure && "may-be"], title, "data-name": names[0].text, ...props };
  if (names.length === 1) return link(placeOf(target), { ...shared, onclick: leave }, text);
  const choose = (event) => {
    event.preventDefault();
    const item = (name) => ({
      label: t("guide.may_be", { name: name.target.name }),
      detail: name.target.path,
      run: () => {
        leave?.();
        navigate(placeOf(name.target));
      },
    });
    openMenu(event.currentTarget, names.map(item));
  };
  return h("a", { ...shared, href: "#", "aria-haspopup": "menu", draggable: "false", onclick: choose }, text);
}

/** Call before leaving a line of a guide, so that Back returns to that line. */
export function keepPlace(path, line) {
  if (state.file === path) navigate({ line }, { replace: true });
}

function placeOf({ path, start }) {
  return { file: path, line: start };
}

function describe({ sure, target }) {
  return `${sure ? target.name : t("guide.may_be", { name: target.name })} · ${target.path}:${target.start}`;
}
