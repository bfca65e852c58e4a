// A finding has a dot until the reader has seen it.

import { get, post } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { status } from "../core/live.js";
import { state, subscribe } from "../core/state.js";

/** Selecting a turn counts as seeing its findings. */
export function followFindings() {
  subscribe(["turn"], seeSelectedTurn);
  seeSelectedTurn();
}

/** Tell the server that the reader has seen these findings. */
export function markSeen(findings) {
  const ids = findings.filter(({ seen }) => !seen).map(({ id }) => id);
  if (ids.length > 0) post("/api/findings/seen", { ids }).catch(toastError);
}

async function seeSelectedTurn() {
  const { project, turn } = state;
  if (!turn || !status.value.unseen_findings[project]) return;
  try {
    const event = await get("/api/event", { event_id: turn });
    if (project === state.project) markSeen(event.findings);
  } catch (error) {
    if (error.status !== 404) toastError(error); // the timeline says when a turn is unknown
  }
}
