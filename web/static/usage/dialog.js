// What the project's turns used and cost: a plot by day, and totals by model, agent, branch or component.

import { get, latest } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatDay, formatNumber, t, tNodes } from "../core/i18n.js";
import { agentName } from "../core/names.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { breakdown, costText, details, gaps, shortCount, summary, tokensOf } from "./figures.js";
import { dayPlot } from "./plot.js";

const GROUPINGS = ["model", "agent", "branch", "component"];
const AT_ONCE = GROUPINGS.filter((name) => name !== "component"); // which needs the map and a reading of its own
const PERIODS = { week: 7, month: 30, all: null };
const ROWS_AT_FIRST = 8;

/** Open it for the current project. */
export function openUsage() {
  new UsageDialog().load("month", { widenIfEmpty: true });
}

class UsageDialog {
  answer = null;
  error = null;
  period = "month";
  grouping = "model";
  measure = "cost";
  day = null;
  allRows = false;
  newest = latest();

  constructor() {
    this.panel = openDialog({ name: "usage", title: () => t("usage.title"), body: () => this.draw() });
  }

  async load(period, { widenIfEmpty = false } = {}) {
    this.change({ period, answer: null, error: null });
    try {
      const answer = await this.newest(get("/api/usage", { by: ["day", ...AT_ONCE].join(), since: startOf(period) }));
      if (widenIfEmpty && answer.total.turns === 0) this.load("all");
      else this.change({ answer });
    } catch (error) {
      this.change({ error });
    }
    if (this.answer) this.groupBy(this.grouping);
  }

  async groupBy(grouping) {
    const { answer, period } = this;
    this.change({ grouping, allRows: false });
    if (grouping in answer.by) return;
    try {
      Object.assign(answer.by, (await get("/api/usage", { by: grouping, since: startOf(period) })).by);
      this.panel.redraw();
    } catch (error) {
      if (answer === this.answer) this.change({ error });
    }
  }

  change(fields) {
    Object.assign(this, fields);
    this.panel.redraw();
  }

  draw() {
    const periods = chips("period", Object.keys(PERIODS), this.period, (period) => this.load(period));
    return h("div", { class: "stack" }, periods, this.content());
  }

  content() {
    if (this.error) return errorState(this.error, () => this.load(this.period));
    if (!this.answer) return loadingState();
    const { total, by, prices } = this.answer;
    if (tokensOf(total) === 0 && total.cost.usd === null) return emptyState(t("usage.empty"), t("usage.empty_advice"));
    const measure = total.cost.usd ? this.measure : "tokens";
    return [
      prices.error && h("p", { class: "notice bad", role: "alert" }, t("usage.bad_prices", { error: prices.error })),
      h(
        "div",
        { class: "usage-total row" },
        h("strong", { class: "grow" }, `${t("common.turns", { count: total.turns })} · ${summary(total)}`),
        total.cost.usd > 0 && chips("measure", ["cost", "tokens"], measure, (name) => this.change({ measure: name })),
      ),
      h("p", { class: "small muted" }, breakdown(total)),
      gaps(total).length > 0 && h("p", { class: "usage-gaps small" }, gaps(total).join(" ")),
      dayPlot(by.day, measure, this.day, (day) => this.change({ day })),
      chips("by", GROUPINGS, this.grouping, (grouping) => this.groupBy(grouping)),
      by[this.grouping] ? this.table(by[this.grouping]) : loadingState(),
      this.grouping === "component" && h("p", { class: "usage-sharing small muted" }, t("usage.sharing")),
      h("p", { class: "usage-prices small muted" }, tNodes("usage.prices", { date: formatDay(prices.date), file: h("code", prices.file) })),
    ];
  }

  table(groups) {
    const { grouping, allRows } = this;
    const heads = [t(`usage.by.${grouping}`), t("usage.turns"), t("usage.measure.tokens"), t("usage.measure.cost")];
    const rows = (allRows ? groups : groups.slice(0, ROWS_AT_FIRST)).map((group) => row(grouping, group));
    const toggle = { class: "usage-more link small", onclick: () => this.change({ allRows: !allRows }) };
    return [
      h("table", h("thead", h("tr", heads.map((head) => h("th", { scope: "col" }, head)))), h("tbody", rows)),
      groups.length > ROWS_AT_FIRST && h("button", toggle, allRows ? t("usage.fewer") : t("usage.all", { count: groups.length })),
    ];
  }
}

function row(grouping, group) {
  const { key, turns, cost } = group;
  const name = key === null ? t(`usage.none.${grouping}`) : grouping === "agent" ? agentName(key) : (group.name ?? key);
  const tokens = tokensOf(group);
  return h(
    "tr",
    { title: details(group) },
    h("th", { scope: "row", class: [key === null && "muted"] }, name),
    h("td", formatNumber(turns)),
    h("td", tokens ? shortCount(tokens) : "–"),
    h("td", costText(cost) ?? h("span", { class: "muted" }, tokens ? t("usage.no_price") : "–")),
  );
}

function chips(kind, names, current, choose) {
  const chip = (name) =>
    h("button", { class: "chip", "aria-pressed": name === current, onclick: () => choose(name) }, t(`usage.${kind}.${name}`));
  return h("div", { key: kind, class: "wrap", role: "group", "aria-label": t(`usage.${kind}`) }, names.map(chip));
}

/** The local midnight at which a period that ends today begins. */
function startOf(period) {
  const now = new Date();
  return PERIODS[period] && new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1 - PERIODS[period]).toISOString();
}
