// The top of the timeline: the work that is new since the reader last looked, or the sum of the filtered turns.

import { openMenu } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatFullTime, formatTime, t } from "../core/i18n.js";
import { work, workCards } from "./cards.js";
import { copyReport, loadSummary, markSeen, stepThroughDiffs, summary } from "./summary.js";

/** One line of totals with its actions, and under it the cards. */
export function catchUpStrip() {
  const { data, filtered, error } = summary.value;
  const isBusy = !error && (!data || (!filtered && !work.value.cards));
  const props = { key: "catch-up", class: "catch-up", "aria-label": t("catch_up.title"), "aria-busy": isBusy };
  const strip = (...children) => h("section", props, children);
  if (error) {
    const cause = h("span", { class: "bad", role: "alert" }, error.message);
    return strip(heading(cause, action(t("common.retry"), loadSummary)));
  }
  if (!data) return strip(heading(t("common.loading")));
  const turns = t("common.turns", { count: data.turns });
  if (filtered) return strip(heading(t("catch_up.filtered", { turns }), data.turns > 0 && menuButton()));
  if (data.turns === 0) return strip(heading(nothingNew(data)));
  const title = { title: data.last_looked && formatFullTime(data.last_looked) };
  const sum = h("span", title, t(data.last_looked ? "catch_up.sum_new" : "catch_up.sum_so_far", { turns }));
  return strip(heading(sum, action(t("catch_up.mark_seen"), () => markSeen(data)), menuButton()), workCards());
}

function heading(text, ...actions) {
  return h("div", { key: "heading", class: "row" }, h("h2", { class: "catch-up-sum grow" }, text), actions);
}

function action(label, run) {
  return h("button", { class: "link small", onclick: () => run() }, label);
}

function menuButton() {
  const items = [
    { label: t("catch_up.step"), detail: "D", run: stepThroughDiffs },
    { label: t("catch_up.copy"), run: copyReport },
  ];
  const props = { class: "icon-button", "aria-label": t("catch_up.actions"), "aria-haspopup": "menu" };
  return h("button", { ...props, onclick: (event) => openMenu(event.currentTarget, items) }, "⋯");
}

function nothingNew({ last_looked: since }) {
  return since ? t("catch_up.nothing_new", { time: formatTime(since) }) : t("catch_up.nothing");
}
