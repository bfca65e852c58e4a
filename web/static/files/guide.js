// The guide drawer. It is open exactly while the URL names a file.

import { latest } from "../core/api.js";
import { openDrawer } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { breakable } from "../core/links.js";
import { onLive } from "../core/live.js";
import { settings } from "../core/settings.js";
import { navigate, state, subscribe } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { cachedGet } from "../core/cache.js";
import { refreshCode } from "./code.js";
import { folderSections, guideSections } from "./guide-sections.js";
import { splitPath } from "./tree.js";
import { refreshUsers } from "./users.js";

/** Refusals that trying again would not change. */
const REFUSALS = ["sensitive_file", "outside_project", "bad_path"];

const newest = latest();
let drawer = null;
let content = loadingState; // draws the body

/** Open, change and close the drawer with the URL, and keep it true to the file on disk. */
export function followGuide() {
  const refresh = batched(() => drawer && load(), 200);
  subscribe(["project", "file"], showFile);
  subscribe(["line"], showLine);
  language.subscribe(refresh);
  settings.subscribe(() => drawer?.redraw());
  onLive("turn", (event) => event.files.some(({ path }) => path === state.file) && refresh());
  onLive("map", refresh);
  onLive("resync", refresh);
  // A link to the file that is already open changes no state, and another drawer may lie over its guide.
  document.addEventListener("click", (event) => event.target.closest("a.path, a.name-link:not([aria-haspopup])") && bringForward());
  showFile();
}

function showFile() {
  content = loadingState;
  if (!state.file) {
    const closing = drawer;
    drawer = null;
    closing?.close();
    return;
  }
  drawer ??= open();
  showLine();
  load();
}

function open() {
  const panel = openDrawer({
    name: "guide",
    title: () => h("span", { class: "mono" }, breakable(state.file ?? "")),
    body: () => h("div", { key: state.file, class: "guide-body" }, content()),
    onClose: () => drawer === panel && navigate({ file: null, line: null }),
  });
  return panel;
}

function showLine() {
  if (!drawer || !state.file) return;
  drawer.redraw();
  drawer.element.querySelector(".panel-body").scrollTop = 0;
  bringForward();
}

function bringForward() {
  drawer?.raise();
  // In the tree, the keys go on to the next file.
  if (!document.activeElement.closest(".file-tree")) drawer?.element.querySelector(".panel-body").focus();
}

async function load() {
  content = await newest(read(state.file));
  if (!drawer) return;
  drawer.redraw();
  refreshCode(drawer.element);
  refreshUsers(drawer.element);
}

/** Resolves to the function that draws what the server said. */
async function read(file) {
  try {
    return await readFile(file).catch((error) =>
      error.code === "not_a_file" ? readFolder(file) : Promise.reject(error),
    );
  } catch (error) {
    if (REFUSALS.includes(error.code)) return () => emptyState(t("guide.unreadable"), error.message);
    return () => errorState(error, load);
  }
}

async function readFile(file) {
  const guide = await cachedGet("/api/file_guide", { file, lang: language.value });
  return () => guideSections(guide);
}

async function readFolder(folder) {
  const { files } = await cachedGet("/api/file_tree");
  const paths = files.map(({ path }) => path).filter((path) => (splitPath(path)[0] || ".") === folder);
  return () => folderSections(paths);
}
