// One turn as a card. Each section is a function of the event, and may return nothing.

import { fold, h } from "../core/dom.js";
import { evidenceChip, lineCounts, statusLetter } from "../core/file-marks.js";
import { formatClock, formatFullTime, formatTime, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { pathLink } from "../core/links.js";
import { titleOf } from "../core/names.js";
import { navigate, state } from "../core/state.js";
import { reachNote } from "../map/reach.js";
import { analysis, analysisFailure, analysisStatus } from "../models/analysis-status.js";
import { checkChips } from "../review/checks.js";
import { chipRow } from "../review/chip.js";
import { findings } from "../review/findings.js";
import { impactNotes, touchedSymbols } from "../review/impact.js";
import { markChips } from "../review/marks.js";
import { openTranscript, transcript } from "../transcript/open.js";
import { turnFigures } from "../usage/figures.js";
import { commitList } from "./commits.js";
import { activityLine, looseEnds, todoList, waitingNote } from "./progress.js";

const { openDiff } = lazy(() => import("../catch-up/diff.js"));

const SECTIONS = [
  ...[heading, branch, waitingNote, looseEnds, activityLine, todoList, analysis, analysisFailure],
  ...[changedFiles, commitList, impactNotes, reachNote, chips, findingList, foot],
];

const FILES_SHOWN = 8;
const FEWEST_FOLDED = 3;

const STATE_COLOURS = { interrupted: "warn", failed: "bad", abandoned: "muted", continued: "muted", rewound: "muted" };

/**
 * The card.
 * @param {{time?: string, branch?: string, todos?: boolean}} [above]  what its session shows, which it does not repeat
 */
export function turnCard(event, above = {}) {
  const onclick = (click) => {
    const plain = click.target.isConnected && !click.target.closest("a, button, details, input");
    if (plain && !selectsTextIn(click.currentTarget)) toggleSelection(event);
  };
  const props = {
    class: ["turn card", state.turn === event.event_id && "selected", event.rewound && "rewound"],
    "data-turn": event.event_id,
    onclick,
  };
  return h(
    "article",
    props,
    SECTIONS.map((section) => section(event, above)),
  );
}

function toggleSelection(event) {
  navigate({ turn: state.turn === event.event_id ? null : event.event_id });
}

/** Dragging over text also ends in a click. */
function selectsTextIn(element) {
  const selection = getSelection();
  return !selection.isCollapsed && element.contains(selection.anchorNode);
}

function heading(event, above) {
  const time = event.occurred_at;
  const sameDay = above.time && new Date(above.time).toDateString() === new Date(time).toDateString();
  const onclick = (click) => !selectsTextIn(click.currentTarget) && toggleSelection(event);
  const title = { class: "turn-title", "aria-pressed": state.turn === event.event_id, onclick };
  const when = h(
    "time",
    { datetime: time, title: formatFullTime(time) },
    sameDay ? formatClock(time) : formatTime(time),
  );
  return h(
    "header",
    h("button", title, h("span", titleOf(event))),
    h("div", { class: "turn-when" }, turnStates(event), when),
  );
}

function turnStates(event) {
  if (event.waiting) {
    const props = { class: "turn-state tag warn", title: t("timeline.state_help.waiting") };
    return h("span", props, t(`timeline.state.${event.waiting.kind}`));
  }
  if (!event.is_completed) {
    const props = { class: "turn-state collecting", title: t("timeline.state_help.collecting") };
    return h("span", props, h("span", { class: "pulse" }), t("timeline.state.collecting"));
  }
  const names = [event.outcome, event.continued && "continued", event.rewound && "rewound"].filter((name) => name in STATE_COLOURS);
  return names.map((name) => {
    const props = { class: ["turn-state tag", STATE_COLOURS[name]], title: t(`timeline.state_help.${name}`) };
    return h("span", props, t(`timeline.state.${name}`));
  });
}

function changedFiles(event) {
  const { files } = event;
  const list = (some) => some.length > 0 && fileList(event, some);
  const rest = files.slice(FILES_SHOWN);
  if (rest.length < FEWEST_FOLDED) return list(files);
  const label = t("catch_up.more_files", { count: rest.length });
  return [list(files.slice(0, FILES_SHOWN)), fold({ key: "more-files", class: "more-files" }, label, () => list(rest))];
}

/** Files that no write tool changed come last, under a label that says how they are known. */
function fileList(event, files) {
  const groups = new Map([["tool", []], ...Map.groupBy(files, ({ evidence }) => evidence)]);
  const rows = [...groups].map(([evidence, some]) => [
    evidence !== "tool" && h("li", { key: evidence }, evidenceChip(evidence)),
    some.map((file) => fileRow(event, file)),
  ]);
  return h("ul", { class: "changed-files" }, rows);
}

function fileRow(event, file) {
  const { path } = file;
  const label = t("diff.show_file", { path });
  const diff = { class: "diff-button", title: label, "aria-label": label, onclick: () => openDiff(event, path) };
  return h(
    "li",
    { key: `file ${path}` },
    statusLetter(file.status),
    h("span", { class: "grow" }, pathLink(path)),
    touchedSymbols(event, file),
    h("button", diff, lineCounts(file)),
  );
}

function findingList(event) {
  return findings(event, openDiff, openTranscript);
}

function branch({ branch: name }, above) {
  return name && name !== above.branch && h("p", { class: "turn-branch clip", title: `${t("review.branch")}: ${name}` }, name);
}

function chips(event) {
  const earlier = event.failing_earlier.map((check) => ({ ...check, earlier: true }));
  const marks = event.marks.filter(({ kind }) => !(event.continued && kind === "unchecked")); // the next turn tells
  return chipRow(checkChips([...event.checks, ...earlier]), markChips(marks, event.findings));
}

/** It unfolds into the transcript. The log is read only then. */
function foot(event) {
  const { event_id: id, commands } = event;
  const label = [t("transcript.title"), commands.length > 0 && ` · ${t("timeline.part.commands", { count: commands.length })}`];
  const summary = h("span", { class: "turn-foot grow" }, h("span", label), analysisStatus(event), turnFigures(event));
  const widen = h("button", { class: "link small", onclick: () => openTranscript(id) }, t("transcript.widen"));
  return fold({ class: "evidence" }, summary, () => [h("div", { class: "transcript-links" }, widen), transcript(id)]);
}
