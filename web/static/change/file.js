// One file of the review: its heading, and its diff with the turns, findings and remarks at their lines.

import { drawLines } from "../core/diff-lines.js";
import { h } from "../core/dom.js";
import { editorLink } from "../core/editor.js";
import { lineCounts } from "../core/file-marks.js";
import { t, tOr } from "../core/i18n.js";
import { breakable } from "../core/links.js";
import { errorState } from "../core/states.js";
import { findingRow } from "../review/findings.js";
import { openTranscript } from "../transcript/open.js";
import { turnButton } from "./turn.js";

const LINE_PIXELS = 20;
const GUESSED_LINES = { around: 8, most: 400 };
const UNFOLD_STEP = 20;
const UNFOLD_AT_ONCE = 60;

/** The file's section. Unless it is `near` the window, an empty box of about its height stands for the diff. */
export function fileSection(review, file, near) {
  const folded = review.isFolded(file);
  const props = { class: ["change-file", folded && "folded"], "data-path": file.path, "aria-label": file.path, tabindex: -1 };
  return h("section", props, heading(review, file, folded), !folded && body(review, file, near));
}

/** The box that marks a file as viewed. */
export function viewedBox(review, file, props = {}) {
  const label = t("change.mark_viewed", { path: file.path });
  const box = { class: "viewed-box", role: "checkbox", "aria-checked": file.viewed, "aria-label": label };
  return h("button", { ...box, ...props, onclick: () => review.toggleViewed(review.file(file.path)) });
}

/** A finding that needs no way to its diff, but has one to its run. */
export function findingAtHand(finding) {
  return findingRow(finding, [], null, (command) => openTranscript(finding.event_id, { command }));
}

function heading(review, file, folded) {
  const tag = (text, colour) => h("span", { class: ["tag", colour] }, text);
  const onclick = () => review.setFolded(file, !folded);
  const remarks = review.remarks.count(file.path);
  return h(
    "header",
    h(
      "button",
      { class: "change-file-name", "aria-expanded": !folded, onclick },
      h("span", { class: ["caret", !folded && "down"] }),
      h("span", { class: "path" }, breakable(file.path)),
    ),
    lineCounts(file),
    h(
      "span",
      { class: "wrap grow muted small" },
      file.moved_from && tag(t("diff.moved_from", { path: file.moved_from })),
      file.moved_to && tag(t("change.moved_to", { path: file.moved_to })),
      ["added", "deleted"].includes(file.status) && !file.moved_from && !file.moved_to && tag(t(`change.${file.status}`)),
      file.generated && tag(t("change.group.generated")),
      file.uncommitted && tag(t("change.uncommitted")),
      file.partial && tag(t("change.partial"), "warn"),
      file.reason && file.reason !== "finding" && tag(tOr(`change.reason.${file.reason}`, file.reason), "warn"),
      file.changed_since_viewed && tag(t("change.changed_since"), "since-viewed"),
      folded && remarks > 0 && tag(t("change.remarks", { count: remarks })),
    ),
    !folded && openInEditor(review, file),
    h("label", { class: "row muted small" }, viewedBox(review, file), t("change.viewed")),
  );
}

/** At its first added line. A branch that is not checked out has no file to open. */
function openInEditor(review, file) {
  const { worktree, branch } = review.change;
  if (file.status === "deleted" || (branch && !worktree)) return null;
  const { diff } = review.entry(file.path);
  const line = diff?.answer.numbered && diff.lines.find(({ mark }) => mark === "+")?.new;
  return editorLink(file.path, line || 1, "small", worktree);
}

function body(review, file, near) {
  const { diff, error, height } = review.entry(file.path);
  if (error) return errorState(error, () => review.reloadDiff(file.path));
  if (near && diff) return diffBody(review, file, diff);
  const guess = Math.min(file.additions + file.deletions + GUESSED_LINES.around, GUESSED_LINES.most) * LINE_PIXELS;
  const mount = (box) => (box.style.height = `${height ?? guess}px`);
  return h("div", { key: "waiting", class: "change-waiting muted small", mount }, t("common.loading"));
}

function diffBody(review, file, diff) {
  const { path } = file;
  const { remarks } = review;
  const { lines } = diff;
  const { gap, message, numbered, truncated } = diff.answer;
  const findings = Map.groupBy(review.findingsIn(path), (finding) => lineOf(finding, lines));
  const drawFindings = (line) => findings.get(line)?.map(findingAtHand);
  const repeats = repeatedAuthors(diff);
  const hooks = {
    ...review.linksOf(diff),
    sideBySide: review.sideBySide && file.status === "modified",
    props: (line) => lineProps(review, path, diff, line),
    beside: (line) => line.startsRun && author(review, line.author, path, repeats.has(line)),
    under: (line) => notes(`under ${line.key}`, drawFindings(line), remarks.under(path, ...placeOf(line))),
  };
  const isShown = (side, number) => lines.some((line) => placeOf(line)[0] === side && line[side] === number);
  const drawPart = (part, index) =>
    Array.isArray(part) ? drawLines(part, hooks) : foldRow(review, path, part, index > 0, index < diff.parts.length - 1);
  const whole = h("button", { class: "link", onclick: () => review.reloadDiff(path, true) }, t("change.show_whole"));
  const why = gap ? tOr(`change.gap.${gap}`, tOr(`diff.gap.${gap}`, message)) : t(file.as_moved ? "change.only_moved" : "diff.no_lines");
  return h(
    "div",
    { key: "diff", class: "change-diff" },
    notes("top", drawFindings(undefined), remarks.outside(path, isShown)),
    (gap || lines.length === 0) && h("p", { class: "change-gap muted" }, why),
    h("div", { class: ["patch mono", numbered && "numbered"] }, diff.parts.map(drawPart)),
    truncated && h("p", { class: "change-gap muted" }, t("diff.truncated"), " ", !review.entry(path).whole && whole),
  );
}

function placeOf(line) {
  return line.mark === "-" ? ["old", line.old] : ["new", line.new];
}

function lineProps(review, path, diff, line) {
  const [side, number] = placeOf(line);
  const onclick = ({ target, shiftKey }) => {
    if (target.matches(".patch-numbers")) review.remarks.pick(path, side, number, shiftKey);
  };
  return {
    key: line.key,
    class: [review.remarks.isPicked(path, side, number) && "picked", diff.newSinceViewed.has(line.new) && "since-viewed"],
    tabindex: -1,
    "data-side": side,
    "data-line": number,
    "data-author": line.author,
    onclick,
  };
}

/** The runs whose turn is that of the run just above. A number is enough for them. */
function repeatedAuthors({ parts }) {
  const runs = parts.filter(Array.isArray).map((lines) => lines.filter((line) => line.startsRun));
  return new Set(runs.flatMap((starts) => starts.filter((line, index) => line.author === starts[index - 1]?.author)));
}

function author(review, eventId, path, isRepeated) {
  const turn = review.turn(eventId);
  if (turn) return turnButton(turn, { class: ["line-author clip", isRepeated && "repeated"], tabindex: -1 }, path);
  return h("span", { class: "line-author muted" }, t(eventId ? "change.other_turn" : "change.no_turn"));
}

function notes(key, ...children) {
  const shown = children.flat(Infinity).filter(Boolean);
  return shown.length > 0 && h("div", { key, class: "line-notes" }, shown);
}

/** The line that a finding stands under: the end of its turn's run of lines, at or nearest to the line that it names. */
function lineOf({ event_id: turn, evidence }, lines) {
  const named = [evidence, ...Object.values(evidence).flat()].find((each) => Number.isInteger(each?.line))?.line;
  const own = lines.filter((line) => line.author === turn);
  const distance = (line) => Math.abs((line.new ?? line.old) - named);
  const nearest = named ? own.toSorted((one, other) => distance(one) - distance(other))[0] : own[0];
  if (!nearest || (named && nearest.mark === "+")) return nearest;
  let index = lines.indexOf(nearest);
  while (lines[index + 1]?.author === turn && lines[index].mark === "-") index++;
  return lines[index];
}

function foldRow(review, path, fold, hasAbove, hasBelow) {
  const { start, end, heading } = fold;
  const count = end - start + 1;
  if (!review.entry(path).diff.answer.numbered) return h("div", { class: "change-fold" }, "⋯");
  const button = (label, from, to) => h("button", { onclick: () => review.unfold(path, fold, from, to) }, label);
  const step = { count: UNFOLD_STEP };
  return h(
    "div",
    { key: `fold ${end}`, class: "change-fold" },
    count > UNFOLD_AT_ONCE && [
      hasAbove && button(`↓ ${t("change.lines", step)}`, start, start + UNFOLD_STEP - 1),
      hasBelow && button(`↑ ${t("change.lines", step)}`, end - UNFOLD_STEP + 1, end),
    ],
    button(`↕ ${t("change.lines", { count })}`, start, end),
    h("code", { class: "clip" }, heading),
  );
}
