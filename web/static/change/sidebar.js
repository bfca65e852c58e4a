// The review's sidebar: checks, files in reading order, impact, turns, overlaps and commits.

import { fold, h, memo } from "../core/dom.js";
import { lineCounts } from "../core/file-marks.js";
import { language, t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { reachLists } from "../map/reach.js";
import { checkRows } from "../review/checks.js";
import { impactNotes } from "../review/impact.js";
import { markWords } from "../review/kinds.js";
import { systemRow } from "../review/system.js";
import { viewedBox } from "./file.js";
import { reviewPlace } from "./open.js";
import { turnButton } from "./turn.js";

const SHORT_SHA = 7;
const MOST_ROWS = 8;
const SAYS_LITTLE = ["src", "lib"]; // of where a file is

/** @param {import("./file-list.js").FileList} list */
export function sidebar(review, list) {
  const { change } = review;
  const fileGroups = [...Map.groupBy(change.files, groupName)];
  const fileGroup = ([name, files]) => {
    const rows = files.map((file) => fileRow(review, list, file));
    return part(name, name, rows);
  };
  const hasSymbols = Object.keys(change.impact.symbols).length > 0;
  return [
    part("checks", t("change.checks"), checkRows(change.checks)),
    h("div", { class: "change-groups" }, fileGroups.map(fileGroup)),
    memo("facts", [change, language.value], () => h("div", facts(review, list))),
    part("reach", t("reach.title"), hasSymbols ? [h("li", reachLists({ [change.kind]: change.name }, change))] : []),
  ];
}

/** What stays the same while the reader moves through the files. */
function facts(review, list) {
  const { change } = review;
  const turnRow = ({ event_id: id, undone }) =>
    h("li", turnButton(review.turn(id), { class: ["change-turn-row clip", undone && "muted"] }));
  const impact = impactNotes({ ...change, impact: { ...change.impact, system: [] } });
  const inReview = (path) => h("button", { class: "link mono", onclick: () => list.show(path) }, path.split("/").at(-1));
  const place = (path) => change.files.some((file) => file.path === path) && inReview(path);
  const systemLine = (item) => h("li", { class: "system-changes" }, systemRow(item, place));
  const marks = change.marks.filter(({ kind }) => kind !== "unchecked"); // the checks say that
  return [
    part("system", t("application.title"), firstRows(change.impact.system, systemLine)),
    part("turns", t("change.turns"), change.turns.map(turnRow)),
    part("marks", t("change.marks"), [...marks.map(markRow), ...(impact ? [h("li", impact)] : [])]),
    part("overlaps", t("change.overlaps"), change.overlaps.map((overlap) => overlapRow(overlap, list))),
    part("commits", t("change.commits"), firstRows(change.commits, commitRow)),
  ];
}

/** A row for each item, with all but the first few folded away. */
function firstRows(items, row) {
  if (items.length <= MOST_ROWS + 1) return items.map(row);
  const rest = items.slice(MOST_ROWS);
  const more = fold({}, t("common.show_more", { count: rest.length }), () => h("ul", rest.map(row)));
  return [...items.slice(0, MOST_ROWS).map(row), h("li", { class: "change-rest" }, more)];
}

function part(key, title, rows) {
  return rows.length > 0 && h("section", { key }, h("h2", { class: "caption" }, title), h("ul", rows));
}

function groupName({ group, component_name: component }) {
  return (group === "component" && component) || t(`change.group.${group}`);
}

/** J, K and V do what these rows do, so hundreds of them are kept out of the way of the Tab key. */
function fileRow(review, list, file) {
  const current = file.path === list.current;
  const severities = review.findingsIn(file.path).map(({ severity }) => severity);
  const remarks = review.remarks.count(file.path);
  const dot = (colour, label) => h("span", { class: ["dot", colour], role: "img", title: label, "aria-label": label });
  const draw = () => {
    const [name, ...folders] = file.path.split("/").reverse();
    const folder = folders.find((each) => !SAYS_LITTLE.includes(each)) ?? folders[0];
    return h(
      "li",
      { class: ["change-file-row", file.viewed && "viewed", file.status], "aria-current": current },
      viewedBox(review, file, { tabindex: current ? 0 : -1 }),
      h(
        "button",
        { class: "row grow", title: file.path, tabindex: current ? 0 : -1, onclick: () => list.show(file.path) },
        h("span", { class: "change-file-label grow" }, h("span", { class: "mono clip" }, name), h("small", { class: "muted" }, folder)),
        severities.length > 0 && dot(severities.includes("high") ? "bad" : "warn", t("change.reason.finding")),
        file.changed_since_viewed && dot("", t("change.changed_since")),
        remarks > 0 && h("small", { class: "tag", title: t("change.remarks", { count: remarks }) }, remarks),
        lineCounts(file),
      ),
    );
  };
  return memo(file.path, [JSON.stringify(file), current, severities.join(), remarks, language.value], draw);
}

function commitRow({ sha, subject }) {
  return h("li", { class: "clip", title: subject }, h("code", { class: "muted" }, sha.slice(0, SHORT_SHA)), " ", subject);
}

function markRow({ kind, details, paths }) {
  const { label, help } = markWords(kind);
  const names = (details.length > 0 ? details : paths).join(", ");
  return h("li", { class: "clip", title: `${help}\n${names}` }, label, " ", h("code", { class: "muted" }, names));
}

function overlapRow({ branch, paths }, list) {
  const file = (path) => h("button", { class: "mono muted clip change-overlap", onclick: () => list.show(list.review.presentPath(path)) }, path);
  return h("li", link(reviewPlace({ branch }), { class: "mono" }, branch), paths.map(file));
}
