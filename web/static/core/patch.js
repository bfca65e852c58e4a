// Draws what a turn did to one file: its edits in the order they were made.

import { drawLines, linesOf } from "./diff-lines.js";
import { h } from "./dom.js";
import { t, tOr } from "./i18n.js";

/**
 * @param {object} diff  one of the `files` of /api/diff
 * @param {object} [hooks]  as drawLines() takes them
 */
export function patchView({ path, hunks, gap, message, truncated, moved_from: origin }, hooks = {}) {
  const edits = new Set(hunks.map(({ edit }) => edit));
  const numbered = hunks.some((hunk) => hunk.old_start !== null || hunk.new_start !== null);
  const part = (hunk, index) => {
    const first = hunks[index - 1]?.edit !== hunk.edit;
    const label = first && edits.size > 1 && t("diff.edit", { number: hunk.edit });
    const head = [label, hunk.heading].filter(Boolean).join(" · ") || (index > 0 && "⋯");
    return [head && h("div", { class: "hunk-head clip" }, head), drawLines(linesOf(hunk, path), hooks)];
  };
  return [
    origin && h("p", { class: "muted small" }, t("diff.moved_from", { path: origin })),
    gap && h("p", { class: "notice" }, tOr(`diff.gap.${gap}`, message)),
    hunks.length > 0 && h("div", { class: ["patch mono", numbered && "numbered"], "data-path": path }, hunks.map(part)),
    hunks.length === 0 && !gap && h("p", { class: "muted" }, t("diff.no_lines")),
    truncated && h("p", { class: "notice warn" }, t("diff.truncated")),
  ];
}
