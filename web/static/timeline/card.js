// One turn as a card. Each section is a function of the event, and may return nothing.

import { diffButton, openDiff } from "../catch-up/diff.js";
import { fold, h } from "../core/dom.js";
import { evidenceChip, statusLetter } from "../core/file-marks.js";
import { formatClock, formatFullTime, formatTime, t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { navigate, state } from "../core/state.js";
import { analysis, analysisFailure } from "../models/analysis-status.js";
import { reachNote } from "../map/reach.js";
import { checkChips } from "../review/checks.js";
import { chipRow } from "../review/chip.js";
import { findings } from "../review/findings.js";
import { impactNotes, touchedSymbols } from "../review/impact.js";
import { markChips } from "../review/marks.js";
import { commitList } from "./commits.js";
import { openTranscript } from "../transcript/dialog.js";
import { evidence } from "./evidence.js";
import { activityLine, looseEnds, todoList, waitingNote } from "./progress.js";

const SECTIONS = [heading, branch, waitingNote, looseEnds, activityLine, todoList, analysis, analysisFailure, changedFiles, commitList, impactNotes, reachNote, chips, findingList, evidence];

const FILES_SHOWN = 8;
const FEWEST_FOLDED = 3;

const STATE_COLOURS = { interrupted: "warn", failed: "bad", abandoned: "muted", continued: "muted", rewound: "muted" };

/** The card. Its time leaves out the date when that is the date of `since`, which is shown above it. */
export function turnCard(event, since = null) {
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
    SECTIONS.map((section) => section(event, since)),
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

function heading(event, since) {
  const time = event.occurred_at;
  const sameDay = since && new Date(since).toDateString() === new Date(time).toDateString();
  const onclick = (click) => !selectsTextIn(click.currentTarget) && toggleSelection(event);
  const title = { class: "turn-title", "aria-pressed": state.turn === event.event_id, onclick };
  const when = h(
    "time",
    { datetime: time, title: formatFullTime(time) },
    sameDay ? formatClock(time) : formatTime(time),
  );
  return h(
    "header",
    h("button", title, h("span", event.title || t("timeline.no_prompt"))),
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
  const list = (some) => some.length > 0 && h("ul", { class: "changed-files" }, some.map((file) => fileRow(event, file)));
  const rest = files.slice(FILES_SHOWN);
  if (rest.length < FEWEST_FOLDED) return list(files);
  const label = t("catch_up.more_files", { count: rest.length });
  return [list(files.slice(0, FILES_SHOWN)), fold({ key: "more-files", class: "more-files" }, label, () => list(rest))];
}

function fileRow(event, file) {
  const { path } = file;
  return h(
    "li",
    { key: path },
    statusLetter(file.status),
    h("span", { class: "grow" }, pathLink(path)),
    touchedSymbols(event, file),
    evidenceChip(file.evidence),
    diffButton(event, file),
  );
}

function findingList(event) {
  return findings(event, openDiff, openTranscript);
}

function branch({ branch: name }) {
  return name && h("p", { class: "turn-branch clip", title: `${t("review.branch")}: ${name}` }, name);
}

function chips(event) {
  const earlier = event.failing_earlier.map((check) => ({ ...check, earlier: true }));
  return chipRow(checkChips([...event.checks, ...earlier]), markChips(event.marks, event.findings));
}
