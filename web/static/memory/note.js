// One note in the drawer: read it, follow its links both ways, and edit it.

import { get, latest, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { state } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { article, relationName } from "./article.js";
import { draftsOf, keepDraft } from "./drafts.js";
import { titleOf } from "./lists.js";
import { PATIENT } from "./requests.js";
import { versionsPage } from "./versions.js";

/** The trail of notes that the user has opened. */
export class Reader {
  trail = []; // {scope, path, line?, anchor?, match?, showsVersions?}; a new note has no path yet
  note = null;
  draft = null; // of the note on show
  error = null;
  newest = latest();

  constructor(drawer) {
    this.drawer = drawer;
  }

  get place() {
    return this.trail.at(-1);
  }

  /** Names the note on show. Undefined when there is none. */
  get key() {
    return this.place && JSON.stringify([state.project, this.place.scope, this.place.path, this.place.showsVersions]);
  }

  open(place) {
    this.trail.push(place);
    this.arrive();
  }

  create() {
    this.open({ scope: this.drawer.scope, path: "" });
  }

  back() {
    this.trail.pop();
    this.arrive();
  }

  close() {
    this.trail = [];
  }

  async arrive() {
    const { place } = this;
    const { element } = this.drawer.panel;
    const kept = place && !place.showsVersions && draftsOf(place.scope)[place.path];
    const draft = kept || (place?.path === "" ? { name: "", text: "", version: "" } : null);
    Object.assign(this, { note: null, error: null, draft });
    this.drawer.redraw();
    element.querySelector(".panel-body").scrollTop = 0;
    this.drawer.focus(draft ? ".memory-editor [name]" : ".panel-body");
    await this.refresh();
    if (this.place === place) element.querySelector(".memory-note .target")?.scrollIntoView({ block: place?.match ? "center" : "start" });
  }

  async refresh() {
    const { place } = this;
    if (!place?.path) return;
    const route = place.showsVersions ? "/api/memory/versions" : "/api/memory/note";
    const loading = get(route, { scope: place.scope, note: place.path }, PATIENT);
    const outcome = await this.newest(
      loading.then(
        (note) => ({ note, error: null }),
        (error) => ({ error }),
      ),
    );
    if (this.place !== place) return;
    Object.assign(this, outcome);
    this.drawer.redraw();
  }

  edit() {
    this.draft = { name: this.note.path, text: this.note.text, version: this.note.version };
    this.drawer.redraw();
    this.drawer.focus("textarea");
  }

  endEdit() {
    keepDraft(this.place, null);
    if (!this.place.path) this.trail.pop();
    this.arrive();
  }

  async save(draft) {
    const { place } = this;
    try {
      const body = { scope: place.scope, note: draft.name.trim(), text: draft.text, version: draft.version };
      const { path } = await post("/api/memory/note", body, PATIENT);
      keepDraft(place, null);
      place.path = path;
      if (this.place === place) this.arrive();
    } catch (error) {
      draft.error = error;
      this.drawer.redraw();
    }
  }

  /** After a conflict: save over what is there now, which a snapshot keeps. */
  async overwrite(draft) {
    await this.refresh();
    draft.version = this.error ? "" : this.note.version;
    this.save(draft);
  }

  draw() {
    const { draft } = this;
    const { scope, path, showsVersions } = this.place;
    const isReading = !draft && !showsVersions;
    const button = (label, onclick) => h("button", { class: "button small", onclick }, t(label));
    const head = h(
      "div",
      { class: "row memory-head" },
      h("button", { class: "button small", onclick: () => this.back() }, "← ", t("memory.back")),
      h("code", { class: "grow clip muted" }, this.place.path),
      this.place.scope === "global" && h("span", { class: "tag" }, t("memory.scope.global")),
      isReading && this.note?.file && pathLink(this.note.file, null, t("memory.open_guide")),
      isReading && button("memory.versions", () => this.open({ scope, path, showsVersions: true })),
      isReading && this.note && button("memory.edit", () => this.edit()),
    );
    if (draft) return [head, this.editor(draft)];
    if (this.error) return [head, errorState(this.error, () => this.refresh())];
    if (!this.note) return [head, loadingState()];
    if (showsVersions) return [head, versionsPage(this)];
    return [head, article(this.note, this.place, (place, text) => this.noteLink(place, text)), this.backlinks()];
  }

  editor(draft) {
    const onsubmit = (event) => {
      event.preventDefault();
      this.save(draft);
    };
    const field = (name, label) => ({
      name,
      required: true,
      spellcheck: "false",
      "aria-label": label,
      oninput: (event) => {
        draft[name] = event.currentTarget.value;
        keepDraft(this.place, draft);
      },
    });
    const conflict = draft.error?.code === "note_changed";
    const button = (label, onclick) => h("button", { type: "button", class: "button", onclick }, label);
    return h(
      "form",
      { class: "stack memory-editor", onsubmit },
      !this.place.path &&
        h("input", { ...field("name", t("memory.name")), value: draft.name, placeholder: t("memory.name") }),
      h("textarea", { ...field("text", t("memory.text")), class: "mono" }, draft.text),
      draft.error &&
        h(
          "p",
          { class: "notice bad", role: "alert" },
          conflict ? t(this.place.path ? "memory.conflict" : "memory.name_taken") : draft.error.message,
        ),
      h(
        "div",
        { class: "row" },
        h("small", { class: "grow muted" }, t("memory.edit_help")),
        button(t("common.cancel"), () => this.endEdit()),
        conflict && this.place.path && button(t("memory.overwrite"), () => this.overwrite(draft)),
        h("button", { class: "button primary" }, t("common.save")),
      ),
    );
  }

  noteLink(place, text) {
    const onclick = (event) => {
      event.preventDefault();
      this.open({ scope: this.place.scope, ...place });
    };
    return h("a", { class: "memory-link", href: "#", onclick }, text);
  }

  backlinks() {
    const row = ({ path, line, title, relation }) =>
      h(
        "li",
        this.noteLink({ path, line }, titleOf(title)),
        relation && h("span", { class: "memory-relation" }, relationName(relation)),
      );
    const { backlinks } = this.note;
    return (
      backlinks.length > 0 &&
      h(
        "section",
        { class: "memory-backlinks" },
        h("h3", { class: "caption" }, t("memory.backlinks")),
        h("ul", backlinks.map(row)),
      )
    );
  }
}
