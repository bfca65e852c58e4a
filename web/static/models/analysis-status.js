// A model's description on a turn's card, or why there is none.

import { post } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { status } from "../core/live.js";

/** "none", "ready", "revising", or the code of what holds requests back. Cards read differently when it changes. */
export function modelState() {
  const model = status.value?.model;
  return model ? (model.held_back ?? (model.revising ? "revising" : "ready")) : "none";
}

/** "waiting for the model…", for the foot of the card. */
export function analysisStatus(event) {
  const stage = !event.dialogue && stageOf(event)?.replace("revising", "ready"); // analysis() gives the cause
  return stage && h("small", { class: "analysis-status" }, t(`models.stage.${stage}`));
}

/** A section of the card: the description and who wrote it, or the revision that it waits for. */
export function analysis(event) {
  const { dialogue } = event;
  if (!dialogue) {
    return stageOf(event) === "revising" && h("p", { class: "small muted" }, t("models.revising"), " ", cancelRevision("link"));
  }
  const onclick = () => post("/api/analysis/redo", { event_id: event.event_id }).catch(toastError);
  const redo = modelState() !== "none" && [" · ", h("button", { class: "link", onclick }, t("models.redo"))];
  return h(
    "div",
    { class: "analysis" },
    h("p", { class: "prose" }, dialogue.change_summary),
    h("p", { class: "prose muted" }, dialogue.technical_meaning),
    h("small", { class: "muted" }, t(dialogue.source === "evidence" ? "models.by_evidence" : "timeline.by_model"), redo),
  );
}

/** A button, of class `kind`, that gives up on the model's answer about the architecture. */
export function cancelRevision(kind) {
  const onclick = () => post("/api/architecture/cancel").catch(toastError);
  return h("button", { class: [kind, "cancel-revision"], onclick }, t("models.cancel_revision"));
}

/** A section of the card: why the model gave nothing. */
export function analysisFailure(event) {
  if (event.dialogue || stageOf(event) !== "failed") return null;
  const onclick = () => post("/api/backfill", { recent_rounds: 1 }).catch(toastError); // it retries all that failed
  const retry = h("button", { class: "link", onclick }, t("common.retry"));
  const cause = t("models.no_answer", { cause: event.analysis_error });
  return h("p", { class: "analysis-failure small warn" }, cause, " ", retry);
}

function stageOf({ is_completed: completed, analysis_queued: queued, analysis_error: error }) {
  if (!completed) return null; // the heading says "collecting"
  const model = modelState();
  if (model === "none") return null;
  if (!(queued || error)) return "evidence_only";
  return error ? "failed" : model;
}
