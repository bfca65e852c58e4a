// Numbered code, its names as links, and who wrote it, read from the server only when it comes on show.

import { authorList, authorsFrom, lineAnswer } from "../catch-up/authors.js";
import { latest } from "../core/api.js";
import { cachedGet } from "../core/cache.js";
import { h, render } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { keepPlace, nameLink, readNames, withNames } from "../core/name-links.js";
import { errorState, loadingState } from "../core/states.js";
import { drawTokens, tokenize } from "../core/syntax.js";

const LINES_PER_REQUEST = 500;
const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };

const blocks = new WeakMap();

/**
 * Lines `start` to `end` of a file, a long range a block at a time, with the line `marked` picked out.
 * Each line is a `.code-line` with its number in `data-line`, inside a `.code` with the file in `data-path`.
 */
export function codeBlock(path, start, end, marked = null) {
  const range = { "data-path": path, "data-start": start, "data-end": end, "data-marked": marked };
  return h("div", { key: `code ${path} ${marked}`, class: "code", ...range, mount });
}

/** Read every block under `root` again, at the range that it was last given. */
export function refreshCode(root) {
  for (const block of root.querySelectorAll(".code")) blocks.get(block)?.load();
}

function mount(element) {
  blocks.set(element, new Block(element));
  render(element, loadingState());
  blocks.get(element).load();
}

class Block {
  wanted = LINES_PER_REQUEST;
  code = null; // {start, lines, tokens, left}
  names = new Map(); // by line
  namesError = null;
  authors = null; // until they are known
  authorsError = null;
  newest = latest();
  newestNames = latest();

  constructor(element) {
    this.element = element;
    this.path = element.dataset.path;
    this.marked = Number(element.dataset.marked) || null;
    this.picked = this.marked; // the line whose author is shown
  }

  async load() {
    const [start, end] = ["start", "end"].map((name) => Number(this.element.dataset[name]));
    try {
      const { lines, total } = await this.newest(readLines(this.path, start, Math.min(end, start + this.wanted - 1)));
      if (lines.join("\n") !== this.code?.lines.join("\n")) this.names = new Map();
      const tokens = tokenize(lines, this.path);
      this.code = { start, lines, tokens, left: Math.min(end, total) - (start + lines.length - 1) };
    } catch (error) {
      return render(
        this.element,
        errorState(error, () => this.load()),
      );
    }
    this.draw();
    return Promise.all([this.loadNames(), this.loadAuthors()]);
  }

  async loadNames() {
    const { start, lines } = this.code;
    if (lines.length === 0) return;
    try {
      [this.names, this.namesError] = [await this.newestNames(readNames(this.path, start, start + lines.length - 1)), null];
    } catch (error) {
      this.namesError = error;
    }
    this.draw();
  }

  /** The authors load separately, so that they never delay the code. */
  async loadAuthors() {
    const { start, lines } = this.code;
    if (lines.length === 0) return;
    try {
      const asked = cachedGet("/api/why", { file: this.path, start, end: start + lines.length - 1 });
      [this.authors, this.authorsError] = [authorsFrom(await this.newest(asked)), null];
    } catch (error) {
      [this.authors, this.authorsError] = [null, error];
    }
    this.draw();
  }

  pick(line) {
    this.picked = line;
    this.draw();
  }

  /** The arrow keys pick a line, and Tab then goes through its names. */
  onKey(event) {
    if (!Object.hasOwn(STEPS, event.key) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { start, lines } = this.code;
    const wanted = (this.picked ?? start - 1) + STEPS[event.key];
    event.currentTarget.focus({ preventScroll: true });
    this.pick(Math.min(Math.max(wanted, start), start + lines.length - 1));
    this.element.querySelector(".picked")?.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { path, code, authors, authorsError, namesError, picked } = this;
    const showMore = () => {
      this.wanted += LINES_PER_REQUEST;
      this.load();
    };
    const goTo = (line) => {
      this.pick(line);
      this.element.querySelector(".picked").scrollIntoView({ block: "center" });
    };
    render(
      this.element,
      this.listing(),
      code.left > 0 &&
        h("button", { class: "link small", onclick: showMore }, t("guide.more_lines", { count: code.left })),
      authors && [authorList(path, authors, picked, goTo), picked && lineAnswer(path, picked, authors.get(picked))],
      namesError && h("p", { class: "authors-unknown muted" }, t("guide.no_links", { message: namesError.message })),
      authorsError && h("p", { class: "authors-unknown muted" }, t("why.failed", { message: authorsError.message })),
    );
  }

  listing() {
    const { path, code, names, authors, marked, picked } = this;
    const row = (tokens, index) => {
      const number = code.start + index;
      const author = authors?.get(number);
      const written = author && (author === authors.get(picked) ? "written same-turn" : "written");
      const classes = ["code-line", number === marked && "marked", number === picked && "picked", written];
      const props = { tabindex: number === picked ? 0 : -1, onclick: () => keepPlace(path, number) };
      const drawn = drawTokens(withNames(tokens, names.get(number)), (token) => nameLink(token, props));
      return h("span", { key: number, class: classes, "data-line": number }, drawn, "\n");
    };
    const onclick = (event) => {
      if (event.target.closest("a")) return;
      const line = Number(event.target.closest(".code-line")?.dataset.line);
      if (line && getSelection().isCollapsed) this.pick(line === picked ? null : line); // dragging also ends in a click
    };
    const props = { tabindex: 0, role: "group", "aria-label": t("guide.code_keys"), onclick };
    return h("pre", { ...props, onkeydown: (event) => this.onKey(event) }, h("code", code.tokens.map(row)));
  }
}

async function readLines(file, first, last) {
  const lines = [];
  let total = last;
  for (let start = first; start <= Math.min(last, total); start += LINES_PER_REQUEST) {
    const answer = await cachedGet("/api/file_code", {
      file,
      start,
      end: Math.min(last, start + LINES_PER_REQUEST - 1),
    });
    lines.push(...answer.lines);
    total = answer.total_lines;
  }
  return { lines, total };
}
