// A turn's findings on its card. Each is a line that unfolds into its evidence and what can be done about it.

import { copyText } from "../core/dialog.js";
import { fold, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { postWithUndo, raiseMark, silenceFinding } from "./choices.js";
import { describe, titleOf } from "./kinds.js";
import { markSeen } from "./unseen.js";

/** Them all. `showDiff(event, path)` opens the diff behind one, and `showRun(eventId, {command})` its command. */
export function findings(event, showDiff, showRun) {
  const row = (finding) => {
    const turn = finding.evidence.earlier_turn ?? event.event_id;
    return findingRow(finding, event.files, (path) => showDiff(event, path), (command) => showRun(turn, { command }));
  };
  const all = event.findings.map(row);
  return all.length > 0 && h("div", { key: "findings", class: "findings" }, all);
}

/** Neither dismissed nor resolved. */
export function isOpen(finding) {
  return !finding.dismissed && !finding.resolved_by;
}

/** One of them. If its path is among the changed `files`, it offers `showDiff(path)`; if it is about a run, `showRun(command)`. */
export function findingRow(finding, files, showDiff, showRun = null) {
  const { gist, proof, prompt } = describe(finding);
  const closed = finding.dismissed ? "dismissed" : finding.resolved_by && "resolved";
  const colour = finding.severity === "high" ? "bad" : "warn";
  const props = {
    key: finding.id,
    class: ["finding notice", closed || colour],
    "data-kind": finding.kind,
    ontoggle: (toggle) => toggle.currentTarget.open && markSeen([finding]),
  };
  const summary = [
    h("span", { class: "grow" }, h("strong", titleOf(finding)), " ", !closed && h("span", { class: "gist" }, gist)),
    closed && h("span", { class: ["tag", closed === "resolved" && "good"] }, t(`review.state.${closed}`)),
    !closed && !finding.seen && h("span", { class: "unseen", role: "img", "aria-label": t("review.unseen") }),
  ];
  return fold(props, summary, () => [
    h("dl", [...proof, resolution(finding), !closed && [t("review.prompt"), prompt]].filter(Boolean).map(proofRow)),
    actions(finding, files, prompt, showDiff, showRun),
  ]);
}

function proofRow([caption, content]) {
  return [h("dt", { class: "caption" }, caption), h("dd", content)];
}

function resolution({ resolved_by: turn, event_id: own }) {
  if (turn && turn === own) return [t("review.state.resolved"), t("review.code_changed")];
  return turn && [t("review.state.resolved"), link({ turn }, {}, t("review.later_turn"))];
}

function actions({ id, kind, path, dismissed, raised, evidence }, files, prompt, showDiff, showRun) {
  const button = (label, onclick) => h("button", { class: "button small", onclick }, label);
  const done = t(dismissed ? "review.restored" : "review.dismissed");
  const toggle = () => postWithUndo("/api/findings/dismiss", { id }, "dismissed", !dismissed, done);
  const quieten = () => (raised ? raiseMark(kind, false) : silenceFinding(kind));
  const run = evidence.command ?? evidence.last_run ?? evidence.action;
  const hasDiff = files.some((file) => !path || file.path === path);
  return h(
    "div",
    { class: "wrap" },
    showRun && run && button(t("transcript.show_run"), () => showRun(run)),
    hasDiff && button(t("review.show_diff"), () => showDiff(path)),
    button(t("review.copy_prompt"), () => copyText(prompt)),
    button(t(dismissed ? "review.restore" : "review.dismiss"), toggle),
    h("button", { class: "link small", onclick: quieten }, t(raised ? "review.lower" : "review.silence")),
  );
}
