// The drawer's list of notes.

import { copyText } from "../core/dialog.js";
import { fold, h } from "../core/dom.js";
import { formatNumber, t, tOr } from "../core/i18n.js";
import { emptyState } from "../core/states.js";
import { draftsOf } from "./drafts.js";

const SHOWN = 200; // notes of one folder; the filter finds the rest

/** A note's title, in the reader's language where TopoCode chose it. */
export function titleOf(words) {
  return words
    .split(" › ")
    .map((part) => tOr(`memory.heading.${part.replaceAll(" ", "_")}`, part))
    .join(" › ");
}

/** The notes by folder, with a filter. */
export function notesTab(drawer) {
  const { notes, path, problem, deleted } = drawer.contents;
  const words = drawer.filter.toLowerCase().split(/\s+/);
  const matches = (note) => words.every((word) => `${note.path} ${note.title} ${titleOf(note.title)}`.toLowerCase().includes(word));
  const topFolder = (note) => note.path.slice(0, Math.max(0, note.path.indexOf("/")));
  const folders = new Map([["", []], ...Map.groupBy(notes.filter(matches), topFolder)]);
  folders.get("archive")?.reverse();
  const oninput = (event) => {
    drawer.filter = event.currentTarget.value;
    drawer.redraw();
  };
  const filter = { type: "search", value: drawer.filter, placeholder: t("memory.filter"), oninput };
  const groups = [...folders].filter(([, own]) => own.length).sort(([a], [b]) => (a === "archive") - (b === "archive"));
  return [
    h(
      "div",
      { class: "row" },
      h("input", { ...filter, "aria-label": t("memory.filter") }),
      h("button", { class: "button", onclick: () => drawer.reader.create() }, t("memory.new")),
    ),
    unsaved(drawer),
    problem && h("p", { class: "notice warn" }, t("memory.model_problem", { problem })),
    groups.map(([folder, own]) => (folder ? folderOf(drawer, folder, own) : noteList(drawer, own))),
    drawer.contents.history_waits && waitingHistory(drawer),
    deleted.length > 0 && !drawer.filter && deletedNotes(drawer, deleted),
    groups.length === 0 && emptyState(t("memory.no_match"), t("memory.no_match_advice")),
    drawer.scope === "project" &&
      !notes.some((note) => note.path.includes("/")) &&
      emptyState(t("memory.young"), t("memory.young_advice")),
    h(
      "footer",
      { class: "memory-folder muted small" },
      h("p", t("memory.vault")),
      h("button", { class: "link path", title: t("memory.copy_path"), onclick: () => copyText(path) }, path),
    ),
  ];
}

function waitingHistory(drawer) {
  const onclick = () => {
    drawer.wantsHistory = true;
    drawer.redraw();
    drawer.reload();
  };
  const add = drawer.wantsHistory ? t("memory.loading") : h("button", { class: "link", onclick }, t("memory.add_history"));
  return h("p", { class: "memory-history muted small" }, t("memory.history_waits"), " ", add);
}

function unsaved(drawer) {
  const { scope } = drawer;
  return Object.entries(draftsOf(scope)).map(([path, { name }]) =>
    h(
      "p",
      { class: "notice warn row memory-unsaved" },
      h("span", { class: "grow clip" }, t("memory.unsaved", { note: path || name || t("memory.new") })),
      h("button", { class: "link", onclick: () => drawer.reader.open({ scope, path }) }, t("memory.continue")),
    ),
  );
}

function deletedNotes(drawer, paths) {
  const open = (path) => drawer.reader.open({ scope: drawer.scope, path, showsVersions: true });
  const row = (path) => h("li", h("button", { class: "memory-row", onclick: () => open(path) }, path));
  const summary = [h("strong", t("memory.deleted")), h("small", { class: "muted" }, formatNumber(paths.length))];
  return fold({ key: "/deleted" }, summary, () => h("ul", { class: "memory-notes" }, paths.map(row)));
}

function folderOf(drawer, folder, notes) {
  const summary = [
    h("strong", tOr(`memory.folder.${folder}`, folder)),
    h("small", { class: "muted" }, formatNumber(notes.length)),
  ];
  // A filter opens the folders, since what it found may be in any of them.
  const props = { key: `${folder} ${Boolean(drawer.filter)}`, open: Boolean(drawer.filter) || notes.length <= 12 };
  return fold(props, summary, () => noteList(drawer, notes));
}

function noteList(drawer, notes) {
  const row = ({ path, title }) =>
    h(
      "li",
      { key: path },
      h(
        "button",
        { class: "memory-row", title: path, onclick: () => drawer.reader.open({ scope: drawer.scope, path }) },
        h("span", { class: "clip" }, titleOf(title)),
        !path.includes("/") && h("code", { class: "muted" }, path),
      ),
    );
  const more = notes.length > SHOWN && h("li", { class: "muted" }, t("memory.more", { count: notes.length - SHOWN }));
  return h("ul", { class: "memory-notes" }, notes.slice(0, SHOWN).map(row), more);
}
