// Ctrl-K: one box that finds commands and whatever the registered searches find.

import { latest } from "../core/api.js";
import { frontDialog, openDialog } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { t } from "../core/i18n.js";

const RESULTS_PER_SEARCH = 8;
const TOGETHER_MILLISECONDS = 150; // answers that come within this are shown at once, so that the list does not flicker
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** How this system writes the shortcut. */
export const PALETTE_KEYS = /Mac|iPad/.test(navigator.userAgent) ? "⌘ K" : "Ctrl K";

/** Make the shortcut call `open`. */
export function listenForPalette(open) {
  document.addEventListener("keydown", (event) => {
    if (event.key?.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!frontDialog()) open();
  });
}

/** Open it, listing every command. features.js describes both lists. */
export function openPalette(commands, searches) {
  const palette = new Palette(commands, searches);
  palette.panel = openDialog({ name: "palette", title: () => t("palette.placeholder"), body: () => palette.draw() });
}

class Palette {
  panel = null;
  query = "";
  searched = ""; // the query that `found` answers
  found = []; // {label, items, error} for each search
  asked = null; // {query, done} of the latest search
  isBusy = false; // `found` lacks some answers yet
  active = 0;
  newest = latest();
  searchSoon = batched(() => this.search(), 120);
  redrawSoon = batched(() => this.panel.redraw());

  constructor(commands, searches) {
    Object.assign(this, { commands, searches });
  }

  get matchingCommands() {
    const words = this.query.toLowerCase().split(/\s+/);
    const commands = this.commands.map((command) => ({ ...command, label: command.label() }));
    return commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  }

  get groups() {
    const commands = { label: t("palette.commands"), items: this.matchingCommands };
    return [commands, ...this.found].filter((group) => group.items.length || group.error);
  }

  /** A search is not begun twice, since whoever awaits the first would never resume. */
  search() {
    if (this.asked?.query !== this.query) this.asked = { query: this.query, done: this.find(this.query) };
    return this.asked.done;
  }

  /** Answers are added in their order, so a slow search holds up only those below it and no line moves. */
  async find(query) {
    const ask = ({ label, search }) =>
      search(query).then(
        (items) => ({ label: label(), items: items.slice(0, RESULTS_PER_SEARCH) }),
        (error) => ({ label: label(), items: [], error }),
      );
    const answers = query ? this.searches.map(ask) : [];
    await this.newest(Promise.race([Promise.all(answers), new Promise((go) => setTimeout(go, TOGETHER_MILLISECONDS))]));
    Object.assign(this, { found: [], searched: query, isBusy: true });
    for (const answer of answers) {
      this.redrawSoon();
      this.found.push(await this.newest(answer));
    }
    this.isBusy = false;
    this.panel.redraw();
  }

  oninput(event) {
    this.query = event.currentTarget.value.trim();
    this.active = 0;
    this.searchSoon();
    this.panel.redraw();
  }

  async onkeydown(event) {
    if (event.isComposing || !(event.key in STEPS || event.key === "Enter")) return;
    event.preventDefault();
    const isOnCommand = event.key === "Enter" && this.active < this.matchingCommands.length;
    const isReady = this.searched === this.query && this.groups.length > 0;
    if (!isOnCommand && !isReady) await this.search(); // never act on the results of an earlier query
    const items = this.groups.flatMap((group) => group.items);
    if (items.length === 0) return;
    if (event.key === "Enter") return this.choose(items[this.active]);
    this.active = (this.active + STEPS[event.key] + items.length) % items.length;
    this.panel.redraw();
    this.panel.element.querySelector("[aria-selected=true]").scrollIntoView({ block: "nearest" });
  }

  choose(item) {
    this.panel.close();
    item.run();
  }

  draw() {
    const { groups } = this;
    let index = 0;
    const input = h("input", {
      autofocus: true,
      role: "combobox",
      spellcheck: "false",
      placeholder: t("palette.placeholder"),
      "aria-expanded": true,
      "aria-controls": "palette-results",
      "aria-activedescendant": `palette-${this.active}`,
      oninput: (event) => this.oninput(event),
      onkeydown: (event) => this.onkeydown(event),
    });
    const results = groups.map(({ label, items, error }) => [
      h("div", { class: "caption" }, label),
      error && h("p", { class: "notice bad" }, error.message),
      items.map((item) => this.option(item, index++)),
    ]);
    const isBusy = this.isBusy || this.searched !== this.query;
    const nothing = h("p", { class: "state" }, t(isBusy ? "common.loading" : "palette.nothing"));
    const list = { id: "palette-results", role: "listbox", "aria-busy": isBusy };
    return [input, h("div", list, groups.length ? results : nothing)];
  }

  option(item, index) {
    const props = { id: `palette-${index}`, class: "option", role: "option", "aria-selected": index === this.active };
    return h(
      "div",
      { ...props, onclick: () => this.choose(item) },
      h("span", { class: "clip" }, item.label),
      item.key && h("kbd", item.key),
      item.detail && h("small", { class: "clip muted" }, item.detail),
    );
  }
}
