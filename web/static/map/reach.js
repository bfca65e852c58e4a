// Which routes, pages, commands and tests lead to what a turn, branch or session changed.

import { cachedGet } from "../core/cache.js";
import { fold, h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { state } from "../core/state.js";
import { aside, remark, shortList } from "./pieces.js";
import { listed } from "../review/kinds/words.js";
import { traceLink } from "../system/trace-link.js";

const KINDS = ["routes", "pages", "commands", "tests"];

/**
 * The lists, each folded under its count.
 * @param {object} subject  the parameters of /api/reach that name the change
 * @param {{files: object[], impact: object}} change  it is asked for again when this differs
 */
export function reachLists(subject, change) {
  return loaded(subject, change, lists, h("p", { class: "muted" }, t("common.loading")));
}

/** The section of a card. Following uses takes work, so only the selected turn has one. */
export function reachNote(event) {
  const isShown = state.turn === event.event_id && Object.keys(event.impact?.symbols ?? {}).length > 0;
  return isShown && loaded({ event_id: event.event_id }, event, note, null);
}

function loaded(subject, { files, impact }, draw, waiting) {
  const fill = async (slot) => {
    render(slot, waiting);
    try {
      render(slot, draw(await cachedGet("/api/reach", { ...subject, version })));
    } catch (error) {
      render(slot, h("p", { class: "muted", role: "alert" }, error.message));
    }
  };
  const version = `${files.length}-${Object.values(impact?.symbols ?? {}).flat().length}`;
  const key = ["reach", ...Object.values(subject), version, language.value].join();
  return h("div", { key, class: "reach", mount: fill });
}

function note(reach) {
  if (reach.followed === 0) return null;
  const counts = KINDS.filter((kind) => reach.totals[kind] > 0).map((kind) => counted(reach, kind));
  return h(
    "p",
    { class: "small", title: t("reach.help") },
    h("span", { class: "muted" }, t("reach.title")),
    " ",
    counts.length > 0 ? t("reach.sentence", { list: listed(counts) }) : t("reach.nothing"),
    counts.length > 0 && reach.totals.untested > 0 && [" ", counted(reach, "untested")],
  );
}

function lists(reach) {
  const absent = reach.absent > 0 && remark(t("reach.absent", { count: reach.absent }));
  if (reach.followed === 0) return absent || remark(t("reach.no_symbols"));
  const list = (kind) =>
    reach.totals[kind] > 0 &&
    fold({ key: kind, class: `reach-${kind}` }, counted(reach, kind), () => [
      shortList(reach[kind], (entry) => row(kind, entry), 12),
      reach.totals[kind] > reach[kind].length && remark(t("map.first_of", { count: reach[kind].length, total: reach.totals[kind] })),
    ]);
  return [
    KINDS.every((kind) => reach.totals[kind] === 0) && remark(t("reach.nothing")),
    [...KINDS, "untested"].map(list),
    absent,
    reach.cut && remark(t("reach.cut")),
    h("small", { class: "muted" }, t("reach.help")),
  ];
}

function counted(reach, kind) {
  return t(`reach.${kind}`, { count: reach.totals[kind] });
}

function row(kind, { name, file, line, through, sure }) {
  return [
    pathLink(file, line, name),
    !sure && aside(`(${t("reach.maybe")})`),
    ["routes", "pages"].includes(kind) && [" ", traceLink(name)],
    through.length > 0 && h("small", { class: "muted reach-through" }, t("reach.through", { names: through.join(" → ") })),
  ];
}
