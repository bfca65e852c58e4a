// A turn within the review: its number and title, which open its prompt and conversation beside the diff.

import { openDrawer } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { agentAndTime, titleOf } from "../core/names.js";
import { transcript } from "../transcript/open.js";
import { NO_REVIEW } from "./open.js";

let drawer = null;

/** "4 · Let a teammate open my link". A prompt such as "yes" is followed by the request that it goes on with. */
export function turnButton(turn, props, file) {
  const title = turn.task && turn.task !== turn.title ? `${titleOf(turn)} (${turn.task})` : titleOf(turn);
  return h(
    "button",
    { ...props, title, onclick: () => openTurn(turn, file) },
    h("span", { class: "turn-number" }, turn.number),
    h("span", title),
    turn.undone && ` ${t("change.undone")}`,
  );
}

/** Show a turn in a drawer, in place of the one before, at its last edit of `file` if that is given. */
export function openTurn(turn, file) {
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
      transcript(turn.event_id, { file }),
    );
  const title = () => `${t("change.turn", { number: turn.number })} · ${titleOf(turn)}`;
  drawer = openDrawer({ name: "change-turn", title, body });
}

/** Close that drawer, if it is open. */
export function closeTurn() {
  drawer?.close();
}
