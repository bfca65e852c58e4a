// A bar for each day. The plot is one tab stop, arrow keys move within it, and each bar says its own figures.

import { h } from "../core/dom.js";
import { formatDay, t } from "../core/i18n.js";
import { dollars, shortCount, summary, tokensOf } from "./figures.js";

const [WIDTH, HEIGHT, TOP, BOTTOM] = [680, 140, 18, 120];
const WIDEST_BAR = 36;
const FEWEST_DAYS = 7;
const DAY_MILLISECONDS = 86_400_000;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/**
 * @param {object[]} days  the groups of /api/usage?by=day, at least one
 * @param {"cost"|"tokens"} measure
 * @param {string|null} chosen  the day whose figures are written below; otherwise the last
 * @param {(day: string) => void} choose
 */
export function dayPlot(days, measure, chosen, choose) {
  const size = (day) => (measure === "cost" ? (day.cost.usd ?? 0) : tokensOf(day));
  const highest = Math.max(...days.map(size));
  const last = dayNumber(days.at(-1).key);
  const span = Math.max(FEWEST_DAYS, last - dayNumber(days[0].key) + 1);
  const slot = WIDTH / span;
  const width = Math.max(1, Math.min(WIDEST_BAR, slot * 0.8));
  const left = (day) => WIDTH - (last - dayNumber(day.key) + 1) * slot;
  const current = days.find(({ key }) => key === chosen) ?? days.at(-1);
  const bar = (day) => {
    const height = Math.max(1, (size(day) / (highest || 1)) * (BOTTOM - TOP));
    const pick = () => choose(day.key);
    const props = { key: day.key, class: ["usage-day", day === current && "current"], role: "img", "aria-label": describe(day) };
    return h(
      "g",
      { ...props, tabindex: day === current ? 0 : -1, onfocus: pick, onpointerenter: pick },
      h("rect", { class: "usage-slot", x: left(day), y: TOP, width: slot, height: BOTTOM - TOP }),
      h("rect", { class: "usage-bar", x: left(day) + (slot - width) / 2, y: BOTTOM - height, width, height }),
    );
  };
  const label = (x, y, anchor, text) => h("text", { x, y, "text-anchor": anchor, "aria-hidden": true }, text);
  return h(
    "div",
    h(
      "svg",
      { class: "usage-plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": t(`usage.plot.${measure}`), onkeydown: move },
      [TOP, BOTTOM].map((y) => h("line", { x1: 0, x2: WIDTH, y1: y, y2: y })),
      label(0, TOP - 6, "start", measure === "cost" ? dollars(highest) : shortCount(highest)),
      days.length > 1 && label(left(days[0]), HEIGHT - 4, "start", formatDay(days[0].key)),
      label(WIDTH, HEIGHT - 4, "end", formatDay(days.at(-1).key)),
      days.map(bar),
    ),
    h("p", { class: "usage-reading small", "aria-hidden": true }, describe(current)),
  );
}

function describe(day) {
  return [formatDay(day.key), t("common.turns", { count: day.turns }), summary(day)].filter(Boolean).join(" · ");
}

function dayNumber(day) {
  return Date.parse(day) / DAY_MILLISECONDS;
}

function move(event) {
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  const bars = [...event.currentTarget.querySelectorAll(".usage-day")];
  bars[Math.max(0, Math.min(bars.length - 1, bars.indexOf(event.target) + STEPS[event.key]))].focus();
}
