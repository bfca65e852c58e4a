// Links that open a file in the user's editor, through the editor's own URL scheme.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { settings } from "./settings.js";
import { state } from "./state.js";

const byPath = (scheme) => (file, line) => {
  const path = file.replace(/^\//, "").split("/").map(encodeURIComponent).join("/");
  return `${scheme}://file/${path.replace(/^(\w)%3A/, "$1:")}:${line}`;
};
const byQuery = (scheme) => (file, line) => `${scheme}://open?file=${encodeURIComponent(file)}&line=${line}`;

/** By the value of the `editor` setting. */
export const EDITORS = {
  vscode: { name: "VS Code", url: byPath("vscode") },
  cursor: { name: "Cursor", url: byPath("cursor") },
  windsurf: { name: "Windsurf", url: byPath("windsurf") },
  zed: { name: "Zed", url: byPath("zed") },
  idea: { name: "IntelliJ IDEA", url: byQuery("idea") },
  pycharm: { name: "PyCharm", url: byQuery("pycharm") },
};

/** "Open in VS Code", or nothing when the user wants no editor links. `folder` is a worktree that holds the file. */
export function editorLink(path, line, className, folder = null) {
  const editor = EDITORS[settings.value.editor];
  if (!editor) return null;
  const file = `${(folder ?? state.project).replaceAll("\\", "/").replace(/\/$/, "")}/${path}`;
  return h("a", { class: className, href: editor.url(file, line) }, t("guide.open_in", { editor: editor.name }));
}
