// The ways into a turn's transcript: in place, or in a dialog.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";

const { showTranscript } = lazy(() => import("./view.js"));

/**
 * An element that loads it once it is on the page, at the last run of `command`, the last edit of `file`, or its start.
 * @param {string} eventId
 * @param {{command?: string, file?: string}} [place]
 */
export function transcript(eventId, place = {}) {
  const mount = (element) => showTranscript(element, eventId, place);
  return h("div", { key: `transcript ${eventId}`, class: "transcript", mount });
}

/** The same in a dialog, for wherever there is no card to unfold. */
export function openTranscript(eventId, place) {
  openDialog({ name: "wide", title: () => t("transcript.title"), body: () => transcript(eventId, place) });
}
