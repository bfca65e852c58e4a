// Marks as chips. Each opens a menu of what can be done with its kind.

import { openMenu } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { setFilters } from "../core/filters.js";
import { t } from "../core/i18n.js";
import { detailedChip } from "./chip.js";
import { raiseMark } from "./choices.js";
import { markKinds, markWords } from "./kinds.js";

/** A chip for each mark, but for those that are among `findings` because their kind was raised. */
export function markChips(marks, findings = []) {
  const isRaised = ({ kind }) => findings.some((finding) => finding.raised && finding.kind === kind);
  return marks.filter((mark) => !isRaised(mark)).map(markChip);
}

/** For the palette: the kinds of mark whose name holds the query. `run` filters the timeline. */
export async function searchMarks(query) {
  const wanted = query.trim().toLowerCase();
  return markKinds()
    .map((kind) => ({ kind, ...markWords(kind) }))
    .filter(({ kind, label }) => wanted.length > 1 && `${label} ${kind}`.toLowerCase().includes(wanted))
    .map(({ kind, label }) => ({ label, detail: t("review.only_marked"), run: () => setFilters({ mark: kind }) }));
}

function markChip({ kind, details, paths }) {
  const { label, help } = markWords(kind);
  const items = () => [
    { label: t("review.only_marked"), run: () => setFilters({ mark: kind }) },
    { label: t("review.raise"), run: () => raiseMark(kind, true) },
  ];
  const onclick = (click) => openMenu(click.currentTarget, items());
  const detail = [h("span", help), [...new Set([...details, ...paths])].map((name) => h("code", name))];
  return detailedChip({ key: `mark ${kind}`, class: "mark", "aria-haspopup": true, onclick }, label, detail);
}
