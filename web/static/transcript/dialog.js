// A turn's transcript in a dialog, for wherever there is no card to unfold.

import { openDialog } from "../core/dialog.js";
import { t } from "../core/i18n.js";
import { transcript } from "./view.js";

/**
 * Open it at the last run of `command`, or the last edit of `file`, or else at its start.
 * @param {string} eventId
 * @param {{command?: string, file?: string}} [place]
 */
export function openTranscript(eventId, place = {}) {
  return openDialog({ name: "wide", title: () => t("transcript.title"), body: () => transcript(eventId, place) });
}
