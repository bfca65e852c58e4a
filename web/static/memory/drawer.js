// The Memory drawer: browse notes and their links, ask, pin, edit and roll back.

import { get, latest, post } from "../core/api.js";
import { openDrawer, toastError } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { onLive } from "../core/live.js";
import { subscribe } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { Question } from "./ask.js";
import { notesTab, titleOf } from "./lists.js";
import { Reader } from "./note.js";
import { pinsTab } from "./pins.js";
import { PATIENT } from "./requests.js";
import { loadSnapshots, snapshotsTab } from "./snapshots.js";

const TABS = ["notes", "ask", "pins", "snapshots"];
const LONGEST_QUERY = 2000;

let current = null;

/** Open the drawer, or bring it to `tab`. */
export function openMemory(tab = "notes") {
  current ??= new Drawer();
  current.panel.raise();
  current.showTab(tab);
  return current;
}

/** For the palette: an entry that asks what was typed, if that is more than a word, after the notes that match. */
export async function searchNotes(query) {
  const { notes } = await get("/api/memory/find", { query: query.slice(0, LONGEST_QUERY) });
  const items = notes.map((note) => ({
    label: titleOf(note.title),
    detail: [note.scope === "global" && t("memory.scope.global"), note.match || note.path].filter(Boolean).join(" · "),
    run: () => openMemory().reader.open(note),
  }));
  const ask = { label: t("memory.ask_for", { query }), run: () => openMemory("ask").question.ask(query) };
  return /[\s?？]|\p{Script=Han}{3}/u.test(query) ? [...items, ask] : items;
}

class Drawer {
  scope = "project";
  tab = "notes";
  contents = null;
  error = null;
  filter = "";
  wantsHistory = false; // the reader asked for a long history to be archived
  newest = latest();
  reader = new Reader(this);
  question = new Question(this);

  constructor() {
    const reloadSoon = batched(() => current === this && this.reload(), 300);
    const stops = [
      onLive("memory", reloadSoon),
      onLive("resync", reloadSoon),
      subscribe(["project"], () => this.panel.close()),
      () => removeEventListener("focus", reloadSoon),
    ];
    addEventListener("focus", reloadSoon); // the user may have been in their editor
    const onClose = () => {
      stops.forEach((stop) => stop());
      current = null;
    };
    this.panel = openDrawer({ name: "memory", title: () => t("memory.title"), body: () => this.draw(), onClose });
    this.reload();
  }

  redraw() {
    this.panel.redraw();
  }

  async reload() {
    try {
      this.contents = await this.newest(this.load(this.scope));
      this.error = null;
    } catch (error) {
      this.error = error;
    }
    this.redraw();
    this.reader.refresh();
  }

  /** Comparing every snapshot with the notes takes a while, so only their tab asks for it. */
  async load(scope) {
    const contents = await get("/api/memory", { scope, whole: this.wantsHistory ? 1 : null }, PATIENT);
    return { ...contents, previews: this.tab === "snapshots" ? await loadSnapshots(scope) : null };
  }

  /** Post to a route of this notebook, then show what changed. Resolves to null after a failure, which it shows. */
  async change(route, body) {
    try {
      return await post(`/api/memory/${route}`, { scope: this.scope, ...body }, PATIENT);
    } catch (error) {
      toastError(error);
      return null;
    } finally {
      this.reload(); // not awaited: the stream may overtake it
    }
  }

  showTab(tab) {
    this.tab = tab;
    this.reader.close();
    this.redraw();
    if (tab === "snapshots") this.reload();
    if (tab === "ask") queueMicrotask(() => queueMicrotask(() => this.focus(".memory-question input")));
  }

  focus(selector) {
    this.panel.element.querySelector(selector)?.focus();
  }

  showScope(scope) {
    Object.assign(this, { scope, contents: null, question: new Question(this) });
    this.showTab(this.tab);
    this.reload();
  }

  draw() {
    const chip = (scope) =>
      h(
        "button",
        { class: "chip", "aria-pressed": scope === this.scope, onclick: () => this.showScope(scope) },
        t(`memory.scope.${scope}`),
      );
    const suggested = this.contents?.suggested_pins?.length;
    const tab = (id) =>
      h(
        "button",
        { class: "memory-tab", "aria-pressed": id === this.tab, onclick: () => this.showTab(id) },
        t(`memory.tab.${id}`),
        id === "pins" && suggested > 0 && h("span", { class: "tag", title: t("memory.suggested") }, `+${suggested}`),
      );
    const bar = h(
      "nav",
      { class: "memory-bar" },
      TABS.map(tab),
      h("span", { class: "grow" }),
      ["project", "global"].map(chip),
    );
    return [bar, h("div", { key: this.reader.key ?? `${this.scope} ${this.tab}`, class: "stack" }, this.page())];
  }

  page() {
    if (this.reader.key) return this.reader.draw();
    if (this.tab === "ask") return this.question.draw();
    if (this.error) return errorState(this.error, () => this.reload());
    if (!this.contents) return loadingState(t("memory.loading"));
    return { notes: notesTab, pins: pinsTab, snapshots: snapshotsTab }[this.tab](this);
  }
}
