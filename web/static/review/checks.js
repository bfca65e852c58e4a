// Checks as chips: one for each kind, which shows the worst of its results.

import { fold, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { detailedChip } from "./chip.js";

const KINDS = ["tests", "build", "lint", "types"];
const MOST_LISTED = 6;

/** Only a pass that is still current is green. */
const STATES = {
  failed: { colour: "bad", sign: "✗" },
  mended: { colour: "muted", sign: "✗" },
  passed: { colour: "good", sign: "✓" },
  stale: { colour: "muted", sign: "✓" },
  unknown: { colour: "muted", sign: "?" },
};
const WORST_FIRST = ["failed", "mended", "unknown", "stale", "passed"];

/**
 * A check marked `earlier` is a failure of an earlier turn. With `notRun`, one more chip names the kinds that did not run.
 * @param {Array<{kind: string, command: string, outcome: string, stale: boolean}>} checks
 */
export function checkChips(checks, { notRun = false } = {}) {
  const ran = KINDS.filter((kind) => checks.some((check) => check.kind === kind));
  const chips = ran.map((kind) => checkChip(kind, checks));
  const missing = KINDS.filter((kind) => !ran.includes(kind));
  return notRun && missing.length > 0 ? [...chips, notRunChip(missing)] : chips;
}

/** An item of a list for each kind, which unfolds into its runs, and one more for the kinds that did not run. */
export function checkRows(checks) {
  const ran = KINDS.filter((kind) => checks.some((check) => check.kind === kind));
  const missing = KINDS.filter((kind) => !ran.includes(kind));
  const rows = ran.map((kind) => checkRow(kind, runsOf(kind, checks)));
  return [...rows, missing.length > 0 && h("li", { class: "muted" }, notRunLabel(missing))];
}

function checkRow(kind, runs) {
  const summary = [
    h("span", checkLabel(kind, runs[0])),
    h("code", { class: "muted clip" }, runs[0].command),
    runs.length > 1 && h("small", { class: "muted" }, `+${runs.length - 1}`),
  ];
  return h("li", { key: kind }, fold({ class: "check-runs" }, summary, () => runs.map(runLine)));
}

/** The worst first, and among equals the latest. */
function runsOf(kind, checks) {
  return checks.filter((check) => check.kind === kind).reverse().sort(worstFirst);
}

function worstFirst(one, other) {
  return WORST_FIRST.indexOf(stateOf(one)) - WORST_FIRST.indexOf(stateOf(other)) || one.stale - other.stale;
}

function checkLabel(kind, check) {
  const { colour, sign } = STATES[stateOf(check)];
  return [
    h("span", { class: colour, role: "img", "aria-label": t(`review.outcome.${check.outcome}`) }, sign),
    t(`review.check.${kind}`),
    noteOn(check) && ` · ${t(`review.${noteOn(check)}`)}`,
  ];
}

function checkChip(kind, checks) {
  const runs = runsOf(kind, checks);
  const more = runs.length - MOST_LISTED;
  const detail = [runs.slice(0, MOST_LISTED).map(runLine), more > 0 && h("span", t("review.more", { count: more }))];
  return detailedChip({ key: kind, class: `check ${stateOf(runs[0])}` }, checkLabel(kind, runs[0]), detail);
}

function runLine(check) {
  const state = stateOf(check);
  const note = noteOn(check);
  const outcome = t(`review.outcome.${check.outcome}`) + (note ? ` · ${t(`review.${note}_help`)}` : "");
  const folder = check.folder && h("span", { class: "muted" }, ` (${check.folder})`);
  return h("span", h("code", check.command), folder, " ", h("span", { class: STATES[state].colour }, outcome));
}

function notRunLabel(kinds) {
  if (kinds.length === KINDS.length) return t("review.none_run");
  return t("review.not_run", { kinds: kinds.map((kind) => t(`review.check.${kind}`)).join(t("timeline.separator")) });
}

function notRunChip(kinds) {
  const detail = h("span", t("review.not_run_help"));
  return detailedChip({ key: "not-run", class: "check not-run" }, notRunLabel(kinds), detail);
}

function noteOn({ covered_by: later, earlier, stale }) {
  return later ? "mended" : earlier ? "earlier" : stale && "stale";
}

function stateOf({ outcome, stale, covered_by: later }) {
  if (later) return "mended";
  return outcome === "passed" && stale ? "stale" : outcome;
}
