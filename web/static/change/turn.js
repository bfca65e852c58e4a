// A turn within the review: its number and title, which open its prompt and conversation beside the diff.

import { openDrawer } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { agentAndTime, firstLine } from "../core/names.js";
import { NO_REVIEW } from "./open.js";

let drawer = null;

/** "4 · Let a teammate open my link" */
export function turnButton(turn, props) {
  const title = firstLine(turn.request_text);
  return h(
    "button",
    { ...props, title, onclick: () => openTurn(turn) },
    h("span", { class: "turn-number" }, turn.number),
    title,
    turn.undone && ` ${t("change.undone")}`,
  );
}

/** Show a turn in a drawer, in place of the one before. */
export function openTurn(turn) {
  closeTurn();
  const body = () =>
    h(
      "div",
      { class: "stack" },
      h(
        "div",
        { class: "row small" },
        h("span", { class: "grow muted" }, agentAndTime(turn.agent_id, turn.occurred_at)),
        link({ ...NO_REVIEW, turn: turn.event_id }, {}, t("change.show_in_timeline")),
      ),
      h("p", { class: "card prose" }, turn.request_text || t("timeline.no_prompt")),
      h("p", { class: "prose" }, turn.result_text),
    );
  drawer = openDrawer({ name: "change-turn", title: () => t("change.turn", { number: turn.number }), body });
}

/** Close that drawer, if it is open. */
export function closeTurn() {
  drawer?.close();
}
