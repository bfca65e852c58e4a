// Above the timeline, a card for each agent of this project that waits for the reader.

import { h } from "../core/dom.js";
import { agentAndTime } from "../core/names.js";
import { state } from "../core/state.js";
import { goToItem, inbox, isWaiting } from "./items.js";
import { headline, subject } from "./words.js";

const MOST = 3;

/** Each leads to its turn. The reply is given in the agent's own window. */
export function waitingCards() {
  const waiting = (inbox.value.items ?? []).filter((item) => isWaiting(item) && item.project === state.project);
  return waiting.slice(0, MOST).map((item) => {
    const origin = h("small", { class: "muted" }, agentAndTime(item.agent_id, item.at));
    const work = [item.branch, item.text && item.title].filter(Boolean).join(" · "); // it tells which window to go to
    return h(
      "button",
      { key: item.id, class: "waiting-card card", onclick: () => goToItem(item) },
      h("span", { class: "waiting-head" }, h("strong", headline(item)), origin),
      h("span", { class: "inbox-text" }, subject(item)),
      work && h("small", { class: "muted clip" }, work),
    );
  });
}
