// The sections of a card that say where its turn stands: what it waits for, what it is doing and what it left open.

import { fold, h } from "../core/dom.js";
import { t } from "../core/i18n.js";

const MINUTE = 60_000;
const TODOS_SHOWN = 8;

// Nothing is pushed while a log is still, so the minutes are counted here.
setInterval(() => {
  for (const label of document.querySelectorAll("[data-quiet-since]")) label.textContent = quietFor(label.dataset.quietSince);
}, MINUTE / 4);

/** The question, or what is to be approved. */
export function waitingNote({ waiting }) {
  if (!waiting?.text) return null;
  return h("blockquote", { class: "turn-quote request" }, withCode(waiting.text));
}

/** The sentences of the reply that ask something of the user or admit something undone. */
export function looseEnds({ loose_ends: ends }) {
  return ends.map(({ kind, text }) =>
    h("blockquote", { class: ["turn-quote", kind], title: t(`timeline.loose_end.${kind}`) }, withCode(text)),
  );
}

/** What a running turn is doing, and for how long its log has been still. */
export function activityLine({ activity, waiting }) {
  if (!activity || waiting) return null;
  const { kind, text, at } = activity;
  const named = (kind === "command" || kind === "tool") && text;
  return h(
    "p",
    { class: "turn-activity" },
    h("span", t(`timeline.activity.${kind}`)),
    named && h("code", { class: "clip", title: text }, text),
    at && h("span", { class: "muted", "data-quiet-since": at, title: t("timeline.quiet_help") }, quietFor(at)),
  );
}

/** A running turn shows its list. One that has ended counts what it left open, unless a later turn tells that. */
export function todoList({ todos, is_completed: completed }, above) {
  const open = todos.filter(({ done }) => !done);
  if (open.length === 0 || (completed && above.todos)) return null;
  const label = t("timeline.todos_open", { count: open.length, total: todos.length });
  if (completed) return fold({ key: "todos", class: "more-files" }, label, () => list(todos));
  if (todos.length <= TODOS_SHOWN) return list(todos);
  return h("div", list(open.slice(0, TODOS_SHOWN)), h("small", { class: "muted" }, label));
}

function list(todos) {
  const row = ({ text, done, active }) => {
    const status = done ? "done" : active ? "active" : "open";
    const mark = { class: "todo-mark", role: "img", "aria-label": t(`timeline.todo.${status}`) };
    return h("li", { class: `todo-${status}` }, h("span", mark), h("span", withCode(text)));
  };
  return h("ul", { class: "turn-todos", "aria-label": t("timeline.todos") }, todos.map(row));
}

function quietFor(time) {
  const count = Math.floor((Date.now() - new Date(time)) / MINUTE);
  return count >= 1 ? t("timeline.quiet_for", { count }) : "";
}

function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}
