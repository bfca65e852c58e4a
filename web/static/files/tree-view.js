// The File tree view: the tree or the results of a search, kept in step with the disk.

import { get, latest } from "../core/api.js";
import { batched, h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { isTracked, onLive, status } from "../core/live.js";
import { signal } from "../core/signal.js";
import { navigate, state, subscribe } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { searchFiles } from "./search.js";
import { TreeList } from "./tree-list.js";
import { buildTree } from "./tree.js";

const RESULT_STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** `{path}` of the latest request to show a file. */
const sought = signal(null);

/** Go to the tree, and show this file in it. The guide closes, since it may cover the tree. */
export function showInTree(path) {
  navigate({ view: "files", file: null, line: null });
  sought.set({ path });
}

/** Draw the view into `root`, and its search box and buttons into `toolbar`. */
export function mountFileTree(root, toolbar) {
  const view = new TreeView(root, toolbar);
  const refresh = batched(() => view.load(), 1000);
  subscribe(["project"], () => view.start());
  subscribe(["file"], () => view.followFile());
  subscribe(["view"], () => view.stale && view.load());
  sought.subscribe(({ path }) => view.seek(path));
  language.subscribe(() => view.draw());
  status.subscribe(() => view.tree?.files === 0 && refresh());
  onLive("map", refresh);
  onLive("resync", refresh);
  onLive("turn", (event) => event.files.length > 0 && refresh());
  view.start();
  if (sought.value) view.seek(sought.value.path);
}

class TreeView {
  tree = null;
  coverage = null;
  error = null;
  stale = false; // something changed while the view was out of sight
  awaited = null; // a path to show once the tree has loaded
  onlyChanged = false;
  query = "";
  search = null; // {results} or {error}
  list = new TreeList();
  newestTree = latest();
  newestSearch = latest();
  searchSoon = batched(() => this.runSearch(), 120);

  constructor(root, toolbar) {
    this.toolbar = toolbar;
    this.head = h("div", { class: "tree-head" });
    this.instead = h("div", { class: "tree-instead", onkeydown: (event) => this.stepThroughResults(event) });
    root.append(h("div", { class: "file-tree" }, this.head, this.list.element, this.instead));
  }

  start() {
    Object.assign(this, { tree: null, error: null, onlyChanged: false });
    this.newestTree(null);
    this.clearSearch();
    this.load();
  }

  async load() {
    this.stale = state.view !== "files" || !isTracked();
    if (this.stale) return;
    const first = !this.tree?.files;
    try {
      const { files, coverage } = await this.newestTree(get("/api/file_tree"));
      Object.assign(this, { tree: buildTree(files), coverage, error: null });
    } catch (error) {
      this.error = error;
    }
    this.draw();
    if (this.query) this.runSearch();
    if (first && this.awaited) this.seek(this.awaited);
    else if (first) this.followFile();
  }

  followFile() {
    if (state.file && state.view === "files") this.list.reveal(state.file);
    else this.list.draw();
  }

  seek(path) {
    this.awaited = this.tree ? null : path;
    this.onlyChanged = false;
    this.clearSearch();
    this.list.reveal(path);
    this.list.element.focus();
  }

  clearSearch() {
    Object.assign(this, { query: "", search: null });
    this.draw();
    this.toolbar.querySelector("input").value = "";
  }

  async runSearch() {
    const found =
      this.query &&
      searchFiles(this.query).then(
        (results) => ({ results }),
        (error) => ({ error }),
      );
    this.search = await this.newestSearch(found);
    this.draw();
  }

  /** Up and down move between the search box and its results. */
  stepThroughResults(event) {
    if (!(event.key in RESULT_STEPS) || event.isComposing) return;
    event.preventDefault();
    const stops = [
      this.toolbar.querySelector("input"),
      ...(this.query ? this.instead.querySelectorAll("a") : [this.list.element]),
    ];
    stops[stops.indexOf(event.target) + RESULT_STEPS[event.key]]?.focus();
  }

  draw() {
    const instead = this.query ? this.results() : this.placeholder();
    render(this.toolbar, this.searchBox());
    render(this.head, !instead && this.heading());
    render(this.instead, instead);
    this.list.element.hidden = this.head.hidden = Boolean(instead);
    this.instead.hidden = !instead;
    this.list.show(this.tree?.files ? this.tree : null, this.onlyChanged && Boolean(this.tree?.changedAt));
  }

  searchBox() {
    const oninput = (event) => {
      this.query = event.currentTarget.value.trim();
      this.searchSoon();
    };
    const onkeydown = async (event) => {
      if (event.key !== "Enter" || event.isComposing) return this.stepThroughResults(event);
      await this.runSearch();
      return this.search?.results?.[0]?.run();
    };
    const label = t("files.search");
    return h("input", {
      class: "tree-search",
      type: "search",
      spellcheck: "false",
      placeholder: label,
      "aria-label": label,
      oninput,
      onkeydown,
    });
  }

  heading() {
    const toggle = () => {
      this.onlyChanged = !this.onlyChanged;
      this.draw();
    };
    const leftOut = this.coverage.total - this.tree.files;
    const changed = {
      class: "chip",
      title: t("files.changed_help"),
      "aria-pressed": this.onlyChanged,
      onclick: toggle,
    };
    return [
      h("small", t("common.files", { count: this.tree.files })),
      leftOut > 0 && h("small", { class: "warn" }, t("files.left_out", { count: leftOut })),
      this.tree.changedAt && h("button", changed, h("span", { class: "changed-dot" }), t("files.recently_changed")),
      !this.onlyChanged && h("button", { class: "chip", onclick: () => this.list.collapseAll() }, t("files.collapse")),
      this.error && h("small", { class: "bad clip" }, this.error.message),
      h("span", { class: "grow" }),
      h("small", { class: "tree-count" }, t("guide.imports")),
      h("small", { class: "tree-count" }, t("guide.imported_by")),
    ];
  }

  placeholder() {
    if (this.tree?.files) return null;
    if (this.error) return errorState(this.error, () => this.load());
    return this.tree && status.value.idle ? emptyState(t("files.empty"), t("files.empty_advice")) : loadingState();
  }

  results() {
    if (!this.search) return loadingState();
    if (this.search.error) return errorState(this.search.error, () => this.runSearch());
    if (this.search.results.length === 0) return emptyState(t("files.no_match"), t("files.no_match_advice"));
    return this.search.results.map(({ label, detail, path, line }) =>
      link({ file: path, line }, { class: "tree-result" }, h("code", label), h("small", { class: "clip" }, detail)),
    );
  }
}
