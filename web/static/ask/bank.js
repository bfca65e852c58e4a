// The knowledge bank as a dialog: a list by domain that can be searched, and one entry beside it.

import { get, latest } from "../core/api.js";
import { closeDialogsOnLink, openDialog } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { language, t, tOr } from "../core/i18n.js";
import { state } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { conceptFilesView, loadConceptFiles } from "./concept-files.js";
import { entryView } from "./entry.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const MOST_IN_PALETTE = 3; // further down, a word of the summary is all that matches
const DOMAINS = [
  "fundamentals",
  "backend",
  "frontend",
  "data",
  "testing-and-tooling",
  "agent-development",
  "model-training",
];

/** Open it, at the entry with this id if one is given. With `practice`, only entries with a question are listed. */
export function openBank(id = null, { practice = false } = {}) {
  const view = new BankView(id, practice);
  const onClose = language.subscribe(() => view.load());
  view.panel = openDialog({ name: "bank wide", title: () => t("bank.title"), body: () => view.draw(), onClose });
  view.panel.element.addEventListener("click", closeDialogsOnLink);
  view.load();
}

/** For the palette. Resolves to [{label, detail, run()}], best first. */
export async function searchBank(query) {
  const found = await fetchEntries(query);
  const best = found.slice(0, MOST_IN_PALETTE);
  return best.map(({ id, term, summary }) => ({ label: term, detail: summary, run: () => openBank(id) }));
}

async function fetchEntries(query) {
  return (await get("/api/knowledge/bank", { q: query, lang: language.value })).entries;
}

class BankView {
  panel = null;
  all = null; // by domain, then by term
  matches = null; // null while there is no query
  error = null;
  query = "";
  trail = []; // the entries left by following a related one
  newest = latest();
  searchSoon = batched(() => this.load({ reuse: true }), 120);
  files = null; // of the entry that they were last loaded for
  newestFiles = latest();
  loadFilesSoon = batched(() => this.loadFiles(), 120);

  constructor(id, practiceOnly) {
    this.id = id;
    this.practiceOnly = practiceOnly;
  }

  get listed() {
    return (this.matches ?? this.all).filter((entry) => entry.practice || !this.practiceOnly);
  }

  get current() {
    return this.all.find(({ id }) => id === this.id) ?? this.listed[0];
  }

  async load({ reuse = false } = {}) {
    const all = reuse && this.all ? this.all : fetchEntries("").then(inOrder);
    try {
      [this.all, this.matches] = await this.newest(Promise.all([all, this.query ? fetchEntries(this.query) : null]));
      this.error = null;
    } catch (error) {
      this.error = error;
    }
    this.show(reuse && this.query ? null : this.id, this.trail, "center");
  }

  show(id, trail = [], block = "nearest") {
    Object.assign(this, { id, trail });
    this.panel.redraw();
    this.panel.element.querySelector("[aria-selected=true]")?.scrollIntoView({ block });
    this.loadFilesSoon();
  }

  async loadFiles() {
    if (!this.all || !this.current || !state.project) return;
    this.files = await this.newestFiles(loadConceptFiles(this.current.id));
    this.panel.redraw();
  }

  /** Showing another entry removes the pressed link, so the focus has to be moved. */
  follow(id, trail) {
    this.show(id, trail, "center");
    this.panel.element.querySelector(".bank-entry").focus();
  }

  onkeydown(event) {
    if (!(event.key in STEPS) || event.isComposing || !this.all || this.listed.length === 0) return;
    event.preventDefault();
    const { listed, current } = this;
    const index = listed.findIndex(({ id }) => id === current.id);
    this.show(listed.at((index + STEPS[event.key]) % listed.length).id);
  }

  draw() {
    const ready = this.all && !this.error;
    const waiting = this.error ? errorState(this.error, () => this.load()) : loadingState();
    return [
      h("div", { class: "bank-side" }, this.controls(), ready && this.list()),
      h("div", { class: "bank-main" }, ready ? this.entry() : waiting),
    ];
  }

  controls() {
    const oninput = ({ currentTarget: input }) => {
      Object.assign(this, { query: input.value.trim(), trail: [] });
      this.searchSoon();
    };
    const onclick = () => {
      this.practiceOnly = !this.practiceOnly;
      this.show(this.all && this.listed.some(({ id }) => id === this.id) ? this.id : null);
    };
    const input = h("input", {
      autofocus: true,
      role: "combobox",
      spellcheck: "false",
      maxlength: 200,
      placeholder: t("bank.search"),
      "aria-label": t("bank.search"),
      "aria-expanded": true,
      "aria-controls": "bank-list",
      "aria-activedescendant": this.all && this.current && `bank-${this.current.id}`,
      oninput,
      onkeydown: (event) => this.onkeydown(event),
    });
    const chip = h("button", { class: "chip", "aria-pressed": this.practiceOnly, onclick }, t("bank.with_question"));
    const count = this.all && h("small", { class: "muted" }, t("bank.entries", { count: this.listed.length }));
    return [input, h("div", { class: "row" }, chip, h("span", { class: "grow" }), count)];
  }

  list() {
    const { listed, current } = this;
    const row = ({ id, term, domain }, index) => {
      const beginsDomain = !this.matches && domain !== listed[index - 1]?.domain;
      const props = {
        key: id,
        id: `bank-${id}`,
        class: "bank-option clip",
        role: "option",
        "aria-selected": id === current.id,
      };
      return [
        beginsDomain && h("div", { key: `domain ${domain}`, class: "caption" }, tOr(`bank.domain.${domain}`, domain)),
        h("div", { ...props, onclick: () => this.show(id) }, term),
      ];
    };
    return h("div", { id: "bank-list", role: "listbox", tabindex: -1, "aria-label": t("bank.title") }, listed.map(row));
  }

  entry() {
    const { current, trail } = this;
    if (!current) return emptyState(t("bank.nothing"), t("bank.nothing_advice"));
    const previous = this.all.find(({ id }) => id === trail.at(-1));
    const files = this.files?.id === current.id && conceptFilesView(this.files);
    const goBack = () => this.follow(previous.id, trail.slice(0, -1));
    return [
      previous && h("button", { class: "bank-back link small", onclick: goBack }, `← ${previous.term}`),
      entryView(current, (id) => this.follow(id, [...trail, current.id]), files),
      h("p", { class: "bank-credit muted small" }, t("bank.credit")),
    ];
  }
}

function inOrder(entries) {
  const { compare } = new Intl.Collator(language.value);
  return entries.sort((a, b) => DOMAINS.indexOf(a.domain) - DOMAINS.indexOf(b.domain) || compare(a.term, b.term));
}
