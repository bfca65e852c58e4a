// The lists of a project's routes, tables, settings and resources, and their search in Ctrl-K.

import { get, latest } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatNumber, t } from "../core/i18n.js";
import { languageName } from "../core/names.js";
import { navigate } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { cachedGet } from "../core/cache.js";
import { listsOf, rowList } from "./rows.js";

const MOST_ROWS = 500;
const SEARCHED = ["routes", "tables", "settings"];

/** Open it at the list `kind`, such as "tables", filtered by `query`. */
export function openSystem(kind = "routes", query = "") {
  new SystemDialog(kind, query).load();
}

/** Resolves to [{label, detail, run()}], those that match by name first; `run` opens the line that declares it. */
export async function searchSystem(query) {
  const lists = listsOf(await cachedGet("/api/system"), query).filter(({ kind }) => SEARCHED.includes(kind));
  const isNamed = ({ label }) => label.toLowerCase().includes(query.toLowerCase());
  const found = lists.flatMap(({ kind, rows }) =>
    rows.map(({ name, places: [{ file, line }] }) => ({
      label: name,
      detail: `${t(`system.${kind}`)} · ${file}`,
      run: () => navigate({ file, line: line || null }),
    })),
  );
  return found.sort((a, b) => isNamed(b) - isNamed(a));
}

class SystemDialog {
  system = null;
  error = null;
  newest = latest();

  constructor(kind, query) {
    Object.assign(this, { kind, query });
    this.panel = openDialog({ name: "wide", title: () => t("system.title"), body: () => this.draw() });
    this.panel.element.classList.add("system");
    // The guide or trace that a link opens would lie behind this dialog.
    this.panel.element.addEventListener("click", (event) => event.target.closest("a.path, a.trace-link") && this.panel.close());
  }

  async load() {
    try {
      this.change({ system: await this.newest(get("/api/system")), error: null });
    } catch (error) {
      this.change({ error });
    }
  }

  change(fields) {
    Object.assign(this, fields);
    this.panel.redraw();
  }

  draw() {
    const search = h("input", {
      type: "search",
      autofocus: true,
      spellcheck: "false",
      placeholder: t("system.filter"),
      "aria-label": t("system.filter"),
      mount: (input) => (input.value = this.query),
      oninput: (event) => this.change({ query: event.currentTarget.value.trim() }),
    });
    return h("div", { class: "stack" }, search, this.content());
  }

  content() {
    if (this.error) return errorState(this.error, () => this.load());
    if (!this.system) return loadingState();
    const languages = this.system.unread_languages.map(languageName).join(", ");
    const unread = languages && h("p", { class: "notice" }, t("system.unread", { languages }));
    const lists = listsOf(this.system, this.query);
    if (lists.length === 0) return [unread, emptyState(t("system.empty"), t("system.empty_advice"))];
    const filled = lists.filter(({ rows }) => rows.length > 0);
    const shown = filled.find(({ kind }) => kind === this.kind) ?? filled[0];
    const tab = ({ kind, rows }) =>
      h(
        "button",
        {
          key: kind,
          class: "chip",
          disabled: rows.length === 0,
          "aria-pressed": kind === shown?.kind,
          onclick: () => this.change({ kind }),
        },
        `${t(`system.${kind}`)} ${formatNumber(rows.length)}`,
      );
    return [h("div", { class: "wrap" }, lists.map(tab)), unread, shown ? list(shown) : noMatch()];
  }
}

function list({ kind, rows }) {
  return [
    h("small", { class: "muted" }, t(`system.${kind}_help`)),
    rowList(rows.slice(0, MOST_ROWS)),
    rows.length > MOST_ROWS && h("p", { class: "muted" }, t("system.cut", { count: rows.length - MOST_ROWS })),
  ];
}

function noMatch() {
  return emptyState(t("system.no_match"), t("system.no_match_advice"));
}
