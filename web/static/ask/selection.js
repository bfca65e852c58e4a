// Selecting prose, or one name in code, offers one small button, which opens the explanation. The E key does the same.

import { frontDialog, toast } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { state, subscribe } from "../core/state.js";

const { openExplanation } = lazy(() => import("./dialog.js"));

const CODE = "pre, .code, .patch"; // whatever shows source must be one of these
const NOT_NAMES = ".syntax-string, .syntax-comment, .syntax-number";
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]{0,79}$/u;
const FIELDS = "input, textarea, select";
const GAP = 10;
const LONGEST_TEXT = 2000; // that the server takes

let button = null;
let dragging = false;
let offered = []; // the ends of the selection last dealt with, so that a dismissed button stays away

/** Begin to watch the selection. */
export function followSelection() {
  const listen = (type, listener) => document.addEventListener(type, listener, true);
  const offerUnlessDragging = batched(() => dragging || offer(), 150); // by keyboard or by touch
  listen("mousedown", onMouseDown);
  listen("mouseup", onMouseUp);
  listen("dragend", () => (dragging = false));
  listen("selectionchange", offerUnlessDragging);
  listen("keydown", onKeyDown);
  listen("scroll", dismiss);
  addEventListener("resize", dismiss);
  subscribe(["project"], dismiss);
}

/** Open the dialog with a field to type in, about whatever is chosen on the page. */
export function explainTyped() {
  openExplanation("", { event_id: state.turn, file: state.file, component: outermost(state.component) });
}

function onMouseDown(event) {
  if (event.target === button) return event.preventDefault(); // which keeps the selection
  dragging = event.button === 0;
  dismiss();
}

function onMouseUp({ clientX: x, clientY: y, button: which }) {
  // A click clears the selection only after this event.
  if (dragging && which === 0) setTimeout(() => offer({ x, y }));
  dragging = false;
}

function onKeyDown(event) {
  if (event.key === "Escape" && button) {
    event.preventDefault(); // this press is not for the drawer or dialog behind it
    event.stopPropagation();
    return dismiss();
  }
  const withModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (event.key?.toLowerCase() !== "e" || withModifier || event.repeat || event.target.closest(FIELDS)) return;
  event.preventDefault();
  const { text, origin, refusal } = selected();
  const name = event.target.closest(".name-link")?.dataset.name;
  if (refusal) toast(refusal);
  else if (text) explain(text, origin);
  else if (name) explain(name, originOf(event.target));
  else if (!frontDialog()) explainTyped();
}

function offer(pointer) {
  const selection = getSelection();
  const ends = [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
  if (ends.every((end, index) => end === offered[index])) return;
  offered = ends;
  dismiss();
  const { text, origin } = selected();
  if (!text) return;
  const props = { class: "ask-button button small primary", popover: "manual", "aria-keyshortcuts": "E" };
  button = h("button", { ...props, onclick: () => explain(text, origin) }, t("ask.explain"), h("kbd", "E"));
  (frontDialog() ?? document.body).append(button);
  button.showPopover();
  const last = [...selection.getRangeAt(0).getClientRects()].pop();
  place(pointer ?? { x: last?.right ?? 0, y: last?.bottom ?? 0 });
}

function place({ x, y }) {
  const fitsBelow = y + button.offsetHeight + 2 * GAP < innerHeight;
  const top = fitsBelow ? y + GAP : Math.min(y, innerHeight) - button.offsetHeight - 2 * GAP;
  button.style.left = `${Math.max(GAP, Math.min(x + GAP / 2, innerWidth - button.offsetWidth - GAP))}px`;
  button.style.top = `${Math.max(GAP, top)}px`;
}

function dismiss() {
  button?.remove();
  button = null;
}

function explain(text, origin) {
  dismiss();
  getSelection().removeAllRanges();
  openExplanation(text, origin);
}

/** {text, origin} for prose or a name, {refusal} for what may not be asked about, and {} when no word is selected. */
function selected() {
  const selection = getSelection();
  const text = selection.toString().trim();
  if (selection.isCollapsed || !/[\p{L}\p{N}]/u.test(text) || document.activeElement.closest(FIELDS)) return {};
  // Firefox can hold several ranges at once.
  const ranges = Array.from({ length: selection.rangeCount }, (_, index) => selection.getRangeAt(index));
  const blocks = [...document.querySelectorAll(CODE)];
  const isCode = ranges.some((range) => blocks.some((block) => overlaps(range, block)));
  if (isCode && !(ranges.length === 1 && isName(text, ranges[0]))) return { refusal: t("ask.not_code") };
  if ([...text].length > LONGEST_TEXT) return { refusal: t("ask.too_long", { count: LONGEST_TEXT }) };
  return { text, origin: originOf(ranges[0].startContainer) };
}

/** A word of a string or a comment is the code's content, and no name. */
function isName(text, range) {
  const holder = elementOf(range.commonAncestorContainer);
  const line = holder.closest(".code-line, .patch-code");
  const others = [...(line?.querySelectorAll(NOT_NAMES) ?? [])];
  return Boolean(line) && NAME.test(text) && !others.some((other) => overlaps(range, other));
}

function elementOf(node) {
  return node instanceof Element ? node : node.parentElement;
}

/** A triple click ends at the very start of the next block, and takes none of its text. */
function overlaps(range, block) {
  if (!range.intersectsNode(block)) return false;
  const shared = range.cloneRange();
  if (!block.contains(range.startContainer)) shared.setStart(block, 0);
  if (!block.contains(range.endContainer)) shared.setEnd(block, block.childNodes.length);
  return shared.toString().trim() !== "";
}

function originOf(node) {
  const element = elementOf(node);
  const component = element.closest(".map-details")
    ? state.component
    : element.closest("[data-component]")?.dataset.component;
  return {
    event_id: element.closest("[data-turn]")?.dataset.turn,
    file: element.closest(".guide") ? state.file : element.closest(".patch")?.closest("[data-path]")?.dataset.path,
    component: component && outermost(component),
  };
}

/** A part inside a component is reported as that component. */
function outermost(component) {
  return state.inside?.split("/")[0] ?? component;
}
