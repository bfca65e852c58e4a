// "Since you last looked", at the top of the timeline.

import { fold, h } from "../core/dom.js";
import { evidenceChip } from "../core/file-marks.js";
import { setFilters } from "../core/filters.js";
import { formatFullTime, formatTime, t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { navigate } from "../core/state.js";
import { checkChips } from "../review/checks.js";
import { chipRow } from "../review/chip.js";
import { copyReport, loadSummary, markSeen, stepThroughDiffs, summary, turnsToReview } from "./summary.js";

const MOST_SHOWN = 8;

/** The strip. It keeps its place while it loads, so that the turns below do not jump. */
export function catchUpStrip() {
  const { data, since, error } = summary.value;
  const props = { key: "catch-up", class: "catch-up card", "aria-label": t("catch_up.title") };
  if (error) return h("section", props, heading(t("catch_up.title"), t("common.retry"), loadSummary), failure(error));
  if (!data) return h("section", props, heading(t("catch_up.title")), h("p", { class: "muted" }, t("common.loading")));
  if (data.totals.turns === 0) return h("section", { ...props, class: "catch-up card quiet" }, nothingNew(data, since));
  return h(
    "section",
    props,
    since
      ? heading(t("catch_up.since", { time: formatTime(since) }))
      : heading(title(data), t("catch_up.mark_seen"), () => markSeen(data)),
    h("p", { class: "catch-up-sum" }, sentence(data.totals), " ", needALook(data)),
    chipRow(checkChips(data.checks, { notRun: data.totals.files > 0 })),
    h(
      "div",
      { class: "catch-up-actions small" },
      turnsToReview(data).length > 0 && action(stepThroughDiffs, t("catch_up.step"), " ", h("kbd", "D")),
      action(copyReport, t("catch_up.copy")),
    ),
    data.totals.files > 0 && fold({ class: "catch-up-where" }, t("catch_up.where"), () => where(data)),
  );
}

function title({ since }) {
  return since ? h("span", { title: formatFullTime(since) }, t("catch_up.title")) : t("catch_up.so_far");
}

function heading(text, label, run) {
  return h("div", { class: "row" }, h("h2", { class: "grow" }, text), run && action(run, label));
}

function action(run, ...label) {
  return h("button", { class: "link small", onclick: () => run() }, label);
}

function failure(error) {
  return h("p", { class: "bad", role: "alert" }, error.message);
}

function nothingNew(data, since) {
  if (!data.since) return t("catch_up.nothing");
  return t(since ? "catch_up.nothing_since" : "catch_up.nothing_new", { time: formatTime(data.since) });
}

function sentence({ turns, files, components }) {
  const counted = {
    turns: t("common.turns", { count: turns }),
    files: t("common.files", { count: files }),
    components: t("catch_up.components", { count: components }),
  };
  if (!files) return t("catch_up.sum_no_files", counted);
  return t(components ? "catch_up.sum" : "catch_up.sum_unmapped", counted);
}

function needALook({ totals, findings }) {
  const onclick = () => {
    setFilters({ findings: true });
    navigate({ turn: findings[0].event_id }, { replace: true });
  };
  const label = t("catch_up.need_a_look", { count: totals.need_a_look });
  return totals.need_a_look > 0 && h("button", { class: "link bad", onclick }, label);
}

function where({ totals, components, files }) {
  const chip = ({ id, name, files: count }) => {
    const onclick = () => setFilters({ component: id });
    return h("button", { class: "chip", title: t("catch_up.only_component", { name }), onclick }, `${name} ${count}`);
  };
  const row = ({ path, additions, deletions, on_disk_only: onDisk }) =>
    h(
      "li",
      { key: path },
      h("span", { class: "grow" }, pathLink(path)),
      onDisk && evidenceChip("disk"),
      additions > 0 && h("span", { class: "count good" }, `+${additions}`),
      deletions > 0 && h("span", { class: "count bad" }, `−${deletions}`),
    );
  const rest = totals.files - MOST_SHOWN;
  return [
    h("div", { class: "wrap" }, components.map(chip)),
    h("ul", { class: "catch-up-files" }, files.slice(0, MOST_SHOWN).map(row)),
    rest > 0 && h("small", { class: "muted" }, t("catch_up.more_files", { count: rest })),
  ];
}
