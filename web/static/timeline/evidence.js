// The foot of a turn's card, which unfolds into its transcript.

import { openDiff } from "../catch-up/diff.js";
import { fold, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { analysisStatus } from "../models/analysis-status.js";
import { openTranscript } from "../transcript/dialog.js";
import { transcript } from "../transcript/view.js";
import { turnFigures } from "../usage/figures.js";

/** The log is read only once the fold is opened. */
export function evidence(event) {
  const count = event.commands.length;
  const label = [t("transcript.title"), count > 0 && ` · ${t("timeline.part.commands", { count })}`];
  const summary = h("span", { class: "turn-foot grow" }, h("span", label), turnFigures(event), analysisStatus(event));
  return fold({ class: "evidence" }, summary, () => [links(event), transcript(event.event_id)]);
}

function links(event) {
  const count = event.files.length;
  const link = (label, onclick) => h("button", { class: "link small", onclick }, label);
  return h(
    "div",
    { class: "transcript-links wrap" },
    link(t("transcript.widen"), () => openTranscript(event.event_id)),
    count > 0 && link(t("diff.show_turn", { count }), () => openDiff(event)),
  );
}
