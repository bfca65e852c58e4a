// Links that open a file in the user's editor, through the editor's own URL scheme.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { settings } from "./settings.js";
import { state } from "./state.js";

const byPath = (scheme) => (root, inner, line) => {
  const path = `${root}/${inner}`.replace(/^\//, "").split("/").map(encodeURIComponent).join("/");
  return `${scheme}://file/${path.replace(/^(\w)%3A/, "$1:")}:${line}`;
};

// Only on macOS does a JetBrains IDE have a scheme of its own. Elsewhere the Toolbox app answers, which knows a project
// by its name and counts lines from 0.
const jetBrains = (ide) => (root, inner, line) => {
  if (navigator.platform.startsWith("Mac")) {
    return `${ide}://open?file=${encodeURIComponent(`${root}/${inner}`)}&line=${line}`;
  }
  const project = encodeURIComponent(root.split("/").at(-1));
  return `jetbrains://${ide}/navigate/reference?project=${project}&path=${encodeURIComponent(inner)}:${line - 1}:0`;
};

/** By the value of the `editor` setting. */
export const EDITORS = {
  vscode: { name: "VS Code", url: byPath("vscode") },
  cursor: { name: "Cursor", url: byPath("cursor") },
  windsurf: { name: "Windsurf", url: byPath("windsurf") },
  zed: { name: "Zed", url: byPath("zed") },
  idea: { name: "IntelliJ IDEA", url: jetBrains("idea") },
  pycharm: { name: "PyCharm", url: jetBrains("pycharm") },
};

/** "Open in VS Code", or nothing when the user wants no editor links. `folder` is a worktree that holds the file. */
export function editorLink(path, line, className, folder = null) {
  const editor = EDITORS[settings.value.editor];
  if (!editor) return null;
  const root = (folder ?? state.project).replaceAll("\\", "/").replace(/\/$/, "");
  const href = editor.url(root, path, line);
  return h("a", { class: className, href }, t("guide.open_in", { editor: editor.name }));
}
