// The chips above the timeline, which choose its filters.

import { summary } from "../catch-up/summary.js";
import { get } from "../core/api.js";
import { openMenu, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { chosenFilters, clearFilters, setFilters } from "../core/filters.js";
import { formatNumber, formatTime, localDay, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { agentName } from "../core/names.js";
import { signal } from "../core/signal.js";
import { markKinds, markWords } from "../review/kinds.js";
import { agentsSeen } from "./history.js";

const { askForDays, askForFile } = lazy(() => import("./filter-dialogs.js"));

/** Each gives {name, chosen, choose(anchor)}. All are under "More", and one in force also has a chip. */
const CHOOSERS = [agentChooser, componentChooser, fileChooser, markChooser, timeChooser];

/** Where each span of time begins. */
const SPANS = {
  hour: () => new Date(Date.now() - 3_600_000),
  today: () => daysBack(0),
  yesterday: () => daysBack(1),
  week: () => daysBack(6),
};

/** The map's components, as they were last asked for. They give a chosen one its name. */
export const components = signal([]);
let lookedUp = null; // the id of the last chosen one that was not among them

/** The row of chips. */
export function filterChips() {
  const props = { key: "filters", class: "filters wrap", role: "group", "aria-label": t("timeline.filters") };
  const { new: fresh, changed, findings, dismissed, q: words } = chosenFilters();
  const choosers = CHOOSERS.map((chooser) => chooser(chosenFilters()));
  const count = summary.value.data?.need_a_look;
  const needALook = [t("filter.findings"), count > 0 && h("span", { class: "bad" }, formatNumber(count))];
  return h(
    "div",
    props,
    toggle(t("timeline.all"), Object.keys(chosenFilters()).length === 0, clearFilters),
    toggle(t("filter.new"), fresh, () => setFilters({ new: !fresh })),
    toggle(needALook, findings, () => setFilters({ findings: !findings })),
    moreChip(choosers),
    changed && toggle(t("timeline.with_changes"), true, () => setFilters({ changed: null })),
    words && toggle(h("span", { class: "clip" }, `“${words}”`), true, () => setFilters({ q: null })),
    dismissed && toggle(t("review.only_dismissed"), true, () => setFilters({ dismissed: null })),
    choosers.filter(({ chosen }) => chosen).map(chosenChip),
  );
}

function agentChooser({ agent }) {
  const agents = agentsSeen.value.map((id) => ({ id, name: agentName(id) }));
  const choose = (anchor) => openMenu(anchor, choices("agent", t("timeline.any_agent"), agents));
  return { name: t("timeline.agent"), chosen: agent && agentName(agent), choose };
}

function componentChooser({ component }) {
  const known = components.value.find(({ id }) => id === component);
  if (component && !known && lookedUp !== component) {
    lookedUp = component;
    loadComponents().catch(toastError);
  }
  const offer = (anchor) => openMenu(anchor, choices("component", t("filter.any_component"), components.value));
  const choose = (anchor) => loadComponents().then(() => offer(anchor), toastError);
  return { name: t("filter.component"), chosen: known?.name ?? component, choose };
}

async function loadComponents() {
  const { architecture } = await get("/api/map", { wait: 0 });
  components.set(architecture.components.sort((one, other) => one.name.localeCompare(other.name)));
}

function fileChooser({ file, path }) {
  return { name: t("filter.file"), chosen: path ?? file, choose: askForFile };
}

function markChooser({ mark }) {
  const kinds = () => markKinds().map((id) => ({ id, name: markWords(id).label }));
  const choose = (anchor) => openMenu(anchor, choices("mark", t("review.any_mark"), kinds()));
  return { name: t("review.mark"), chosen: mark && markWords(mark).label, choose };
}

function timeChooser({ since, until }) {
  const span = ([name, start]) => ({
    label: t(`filter.span.${name}`),
    checked: !until && since === start().toISOString(),
    run: () => setFilters({ since: start().toISOString(), until: null }),
  });
  const items = () => [
    { label: t("filter.any_time"), checked: !since && !until, run: () => setFilters({ since: null, until: null }) },
    ...Object.entries(SPANS).map(span),
    { label: t("filter.choose_days"), run: askForDays },
  ];
  const range = until && `${since ? localDay(since) : "…"} – ${localDay(until)}`;
  const chosen = range ?? (since && t("catch_up.since", { time: formatTime(since) }));
  return { name: t("filter.time"), chosen, choose: (anchor) => openMenu(anchor, items()) };
}

function toggle(label, pressed, onclick) {
  return h("button", { class: "chip", "aria-pressed": Boolean(pressed), onclick }, label);
}

function moreChip(choosers) {
  const items = (anchor) => [
    ...choosers.map(({ name, choose }) => ({ label: `${name}…`, run: () => choose(anchor) })),
    { label: t("timeline.with_changes"), run: () => setFilters({ changed: true }) },
    { label: t("review.only_dismissed"), run: () => setFilters({ dismissed: true, findings: null }) },
  ];
  return menuChip({ key: "more", class: "chip" }, t("filter.more"), (anchor) => openMenu(anchor, items(anchor)));
}

function chosenChip({ name, chosen, choose }) {
  return menuChip({ key: name, class: "chip on", title: `${name}: ${chosen}` }, chosen, choose);
}

function menuChip(props, label, open) {
  return h(
    "button",
    { ...props, "aria-haspopup": true, onclick: (event) => open(event.currentTarget) },
    h("span", { class: "clip" }, label),
    h("span", { class: "caret down" }),
  );
}

function choices(filter, anyLabel, options) {
  return [{ name: anyLabel }, ...options].map(({ id, name }) => ({
    label: name,
    checked: id === chosenFilters()[filter],
    run: () => setFilters({ [filter]: id }),
  }));
}

function daysBack(days) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
}
