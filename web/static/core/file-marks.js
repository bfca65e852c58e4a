// The small marks beside a changed file: what became of it, how that is known, and by how many lines.

import { h } from "./dom.js";
import { tOr } from "./i18n.js";

const STATUS_LETTERS = { added: "A", modified: "M", deleted: "D", written: "W" };

/** "A", "M", "D" or "W", with its meaning as a tooltip. */
export function statusLetter(status) {
  const title = tOr(`timeline.status.${status}`, status);
  return h("abbr", { class: ["status-letter", status], title }, STATUS_LETTERS[status] ?? "?");
}

/** "by shell" or "seen on disk"; nothing for a write tool, which is the usual evidence. */
export function evidenceChip(evidence) {
  const props = { class: "chip", title: tOr(`timeline.evidence_help.${evidence}`, null) };
  return evidence !== "tool" && h("span", props, tOr(`timeline.evidence.${evidence}`, evidence));
}

/** "+2 −1", without a count that is zero or that the log does not give. */
export function lineCounts({ additions, deletions }) {
  return [
    additions > 0 && h("span", { class: "count good" }, `+${additions}`),
    deletions > 0 && h("span", { class: "count bad" }, `−${deletions}`),
  ].filter(Boolean);
}
