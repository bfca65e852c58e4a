// The list of what needs the reader, and the header's button that opens it.

import { post } from "../core/api.js";
import { openDialog, toast, toastError } from "../core/dialog.js";
import { h, isShortcut } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { status } from "../core/live.js";
import { agentAndTime, projectName } from "../core/names.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { postWithUndo } from "../review/choices.js";
import { describe } from "../review/kinds.js";
import { goToItem, inbox, isWaiting, loadInbox } from "./items.js";
import { headline, subject } from "./words.js";

const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const GROUPS = {
  waiting: isWaiting,
  problems: ({ kind }) => kind === "finding" || kind === "failing",
  finished: ({ kind }) => kind === "finished",
};

/** "Needs you 3" */
export function inboxButton() {
  const items = inbox.value.items ?? [];
  const props = { key: "inbox", class: ["inbox-button button", items.some(isWaiting) && "urgent"], onclick: openInbox };
  const count = items.length > 0 && h("strong", items.length);
  return h("button", { ...props, title: `${t("inbox.title")} (I)` }, t("inbox.title"), count);
}

/** Open the list. The arrow keys move through it. */
export function openInbox() {
  const unsubscribe = inbox.subscribe(() => {
    panel.redraw();
    if (document.activeElement === document.body) panel.element.querySelector(".panel-body").focus(); // its item went
  });
  const panel = openDialog({ name: "inbox", title: () => t("inbox.title"), body, onClose: unsubscribe });
  panel.element.addEventListener("keydown", moveFocus);
}

/** Let the I key open it. */
export function listenForInbox() {
  document.addEventListener("keydown", (event) => event.key === "i" && isShortcut(event) && openInbox());
}

function body(panel) {
  const { items, error } = inbox.value;
  if (error) return errorState(error, loadInbox);
  if (!items) return loadingState();
  if (items.length === 0) return emptyState(t("inbox.empty"), t("inbox.empty_advice"));
  return Object.entries(GROUPS).map(([name, belongs]) => group(name, items.filter(belongs), panel));
}

function group(name, items, panel) {
  const caption = h("h3", { class: "caption grow" }, t(`inbox.group.${name}`));
  const seen = { class: "link small", onclick: () => markSeen(items) };
  const heading = h("div", { class: "row" }, caption, name === "finished" && h("button", seen, t("catch_up.mark_seen")));
  return items.length > 0 && h("section", { key: name }, heading, items.map((item) => row(item, panel)));
}

function row(item, panel) {
  const { project, finding } = item;
  const onclick = () => {
    panel.close();
    goToItem(item);
  };
  const dismiss = () =>
    postWithUndo("/api/findings/dismiss", { project, id: finding.id }, "dismissed", true, t("review.dismissed"));
  const origin = [
    status.value.projects.length > 1 && projectName(project),
    item.branch,
    item.turns > 1 && t("common.turns", { count: item.turns }),
    agentAndTime(item.agent_id, item.at),
    item.kind !== "finished" && item.title,
  ];
  return h(
    "div",
    { key: `${project} ${item.id}`, class: ["inbox-row", item.kind, finding?.severity] },
    h(
      "button",
      { class: "inbox-item", autofocus: item === inbox.value.items[0], onclick },
      h("span", { class: "inbox-text" }, h("strong", headline(item)), " ", h("span", finding ? describe(finding).gist : subject(item))),
      h("small", { class: "muted clip", title: project }, origin.filter(Boolean).join(" · ")),
    ),
    finding && h("button", { class: "button small quiet", onclick: dismiss }, t("review.dismiss")),
  );
}

function markSeen(items) {
  const projects = [...new Set(items.map(({ project }) => project))];
  const send = (fields) => Promise.all(projects.map((project) => post("/api/catch_up/seen", { project, ...fields })));
  const action = { label: t("common.undo"), run: () => send({ undo: true }).catch(toastError) };
  send({ serial: inbox.value.serial }).then(() => toast(t("catch_up.marked"), { action }), toastError);
}

function moveFocus(event) {
  if (!(event.key in STEPS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll(".inbox-row")];
  const next = rows.indexOf(event.target.closest(".inbox-row")) + STEPS[event.key];
  rows[Math.max(next, 0)]?.querySelector(".inbox-item").focus();
}
