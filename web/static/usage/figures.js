// Time, tokens and cost in a few characters, with the whole story in a tooltip.

import { h } from "../core/dom.js";
import { formatNumber, t } from "../core/i18n.js";

const KINDS = ["input", "output", "cache_read", "cache_write"];

/** All the tokens of a turn's usage or of a total, cached ones included. */
export function tokensOf(usage) {
  return usage ? KINDS.reduce((sum, kind) => sum + usage[kind], 0) : 0;
}

/** "1.2M" */
export function shortCount(count) {
  return formatNumber(count, { notation: "compact" });
}

/** "$1.20" */
export function dollars(usd) {
  if (usd > 0 && usd < 0.005) return "<$0.01";
  const digits = usd < 100 ? 2 : 0;
  return `$${formatNumber(usd, { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** "≈$1.20+": an estimate, which leaves out tokens that have no price. Null when nothing has one. */
export function costText(cost) {
  if (typeof cost?.usd !== "number") return null;
  const amount = dollars(cost.usd);
  return `${cost.estimated && !amount.startsWith("<") ? "≈" : ""}${amount}${cost.unpriced_tokens > 0 ? "+" : ""}`;
}

/** "3 min · 1.2M tokens · ≈$1.20", less whatever is unknown. */
export function summary(total) {
  const tokens = tokensOf(total);
  const parts = [duration(total.duration_seconds), tokens && t("usage.tokens", { tokens: shortCount(tokens) }), costText(total.cost)];
  return parts.filter(Boolean).join(" · ");
}

/** Sentences on what a total's cost leaves out. */
export function gaps({ cost, turns_without_usage: count }) {
  return [
    cost?.unpriced_tokens > 0 && t("usage.unpriced", { tokens: shortCount(cost.unpriced_tokens) }),
    count > 0 && t("usage.unlogged", { count }),
  ].filter(Boolean);
}

/** "Input 1,200 · Output 300 · …" */
export function breakdown(total) {
  return KINDS.map((kind) => `${t(`usage.${kind}`)} ${formatNumber(total[kind])}`).join(" · ");
}

/** The lines of a total's tooltip. */
export function details(total) {
  const { cost } = total;
  const source = costText(cost) && t(cost.estimated ? "usage.estimated" : "usage.logged");
  return [tokensOf(total) && breakdown(total), source, ...gaps(total)].filter(Boolean).join("\n");
}

/** The cost of a session or a branch, or without one what else is known. The tooltip has all of it. */
export function totalFigures(total) {
  const text = total && (costText(total.cost) ?? summary(total));
  return text && h("span", { class: "usage-figures", title: `${summary(total)}\n${details(total)}` }, text);
}

/** The figures of one turn. The tooltip names its models. */
export function turnFigures({ usage, cost, model, duration_seconds }) {
  const total = { ...usage, cost, duration_seconds };
  const models = new Set([model, ...(usage?.models ?? []).map((used) => used.model)].filter(Boolean));
  const title = [[...models].join(", "), details(total)].filter(Boolean).join("\n");
  const text = summary(total);
  return text && h("span", { class: "usage-figures", title }, text);
}

function duration(seconds) {
  if (!(seconds >= 1)) return null;
  if (seconds < 59.5) return t("usage.seconds", { seconds: Math.round(seconds) });
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return t("usage.minutes", { minutes });
  return t("usage.hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}
