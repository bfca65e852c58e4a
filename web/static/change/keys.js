// The review's keys, and their legend. The line that has the focus is the cursor.

import { openDialog } from "../core/dialog.js";
import { h, isShortcut } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { closeReview } from "./open.js";
import { openTurn } from "./turn.js";

const LABELS = { ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc" };

/** Each row of the legend, with what its keys do to the list of files. */
const KEYS = {
  file: { j: (list) => stepFile(list, 1), k: (list) => stepFile(list, -1) },
  run: { n: (list) => stepLine(list, 1, ":has(.line-author)"), p: (list) => stepLine(list, -1, ":has(.line-author)") },
  line: { ArrowDown: (list) => stepLine(list, 1), ArrowUp: (list) => stepLine(list, -1) },
  finding: { f: nextFinding },
  viewed: { v: markViewed },
  fold: { x: ({ review }, file) => file && review.setFolded(file, !review.isFolded(file)) },
  unfold: { u: unfoldNearest },
  remark: { c: remark },
  turn: { t: showTurn },
  layout: { s: ({ review }) => review.toggleSideBySide() },
  legend: { "?": showKeys },
  close: { Escape: closeReview },
};
const ACTIONS = Object.assign({}, ...Object.values(KEYS));

/** Act on a key, unless it is meant for a field, a dialog or the browser. */
export function onKey(event, list) {
  if (!Object.hasOwn(ACTIONS, event.key) || !isShortcut(event)) return;
  if (event.key === "Escape" && document.querySelector("dialog[open]")) return;
  event.preventDefault();
  ACTIONS[event.key](list, list.review.file(list.current));
}

/** Open the legend. */
export function showKeys() {
  const row = ([name, keys]) => [
    h("dt", Object.keys(keys).map((key) => h("kbd", LABELS[key] ?? key.toUpperCase()))),
    h("dd", t(`change.key.${name}`)),
  ];
  const body = () => h("dl", { class: "change-keys" }, Object.entries(KEYS).map(row));
  openDialog({ name: "narrow", title: () => t("change.keys"), body });
}

function cursor() {
  return document.activeElement.closest(".patch-line");
}

function stepFile(list, direction) {
  const { sections } = list;
  list.show(sections[sections.indexOf(list.section()) + direction]?.dataset.path ?? list.current);
}

/** Without a cursor in the current file, the first step lands on the first such line in view. */
function stepLine(list, direction, condition = "") {
  const all = [...list.element.querySelectorAll(".patch-line:not(.patch-pair > :first-child:not(.removed))")];
  const from = list.section()?.contains(cursor()) ? all.indexOf(cursor()) : -1;
  const first = list.firstInView(all.filter((line) => list.section()?.contains(line)));
  if (from < 0 && !first) return stepFile(list, direction);
  const ahead = from < 0 ? all.slice(all.indexOf(first)) : direction > 0 ? all.slice(from + 1) : all.slice(0, from).reverse();
  const line = ahead.find((each) => each.matches(`*${condition}`));
  if (!line) return stepFile(list, direction);
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: condition ? "center" : "nearest" });
}

/** The files after the current one, going round to end with it. */
function filesAhead({ review, current }) {
  const files = review.change?.files ?? [];
  const index = files.findIndex(({ path }) => path === current) + 1;
  return [...files.slice(index), ...files.slice(0, index)];
}

function markViewed(list, file) {
  if (!file) return;
  list.review.toggleViewed(file);
  list.show(((file.viewed && filesAhead(list).find(({ viewed }) => !viewed)) || file).path);
}

/** The next finding of this file, or else the next file that has one. */
function nextFinding(list) {
  const here = [...(list.section()?.querySelectorAll(".finding > summary") ?? [])];
  const next = here[here.indexOf(document.activeElement) + 1];
  if (next) return next.focus();
  const file = filesAhead(list).find(({ path }) => list.review.findingsIn(path).length > 0);
  if (!file) return list.element.querySelector(".finding > summary")?.focus();
  list.review.setFolded(file, false);
  list.show(file.path);
}

function unfoldNearest(list) {
  const from = (cursor() ?? list.element).getBoundingClientRect().top;
  const distance = (button) => Math.abs(button.getBoundingClientRect().top - from);
  const buttons = [...(list.section()?.querySelectorAll(".change-fold button:last-of-type") ?? [])];
  buttons.sort((one, other) => distance(one) - distance(other))[0]?.click();
}

function remark(list) {
  if (!cursor()) stepLine(list, 1, ":is(.added, .removed)");
  const place = cursor()?.dataset;
  if (place) list.review.remarks.pick(cursor().closest(".change-file").dataset.path, place.side, Number(place.line));
}

function showTurn({ review }, file) {
  const turn = file && review.turn(cursor() ? cursor().dataset.author : file.turns.at(-1));
  if (turn) openTurn(turn, file.path);
}
