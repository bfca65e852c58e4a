// How an item is put in words, in the list, on its card and in a notification.

import { t } from "../core/i18n.js";
import { titleOf } from "../review/kinds.js";

/** What has happened, in a few words. */
export function headline({ kind, finding, outcome, checks }) {
  if (finding) return titleOf(finding);
  if (kind === "failing") return t(checks.every(({ stale }) => stale) ? "inbox.failed_earlier" : "inbox.failing");
  if (kind === "finished" && outcome !== "finished") return t(outcome === "failed" ? "inbox.failed" : "inbox.stopped");
  return t(`inbox.${kind}`);
}

/** What it is about: the question, the commands or the work. */
export function subject({ kind, text, title }) {
  return (kind !== "finding" && text) || title || t("timeline.no_prompt");
}
