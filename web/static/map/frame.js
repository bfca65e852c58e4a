// What surrounds the picture: the project and breadcrumb above it, and the alongside components and legend below.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatNumber, t, tOr } from "../core/i18n.js";
import { link } from "../core/links.js";
import { languageName, projectName } from "../core/names.js";
import { state } from "../core/state.js";
import { openSystem } from "../system/dialog.js";
import { tally } from "./blueprint.js";

const MOST_LANGUAGES = 3;
const LEFT_OUT_ON_PURPOSE = ["excluded", "sensitive"];

/** Where the reader is, and how much of the project the map covers. */
export function heading({ architecture, trail, languages, coverage, glossary }, attention) {
  const count = architecture.components.reduce((sum, { files }) => sum + files.length, 0);
  const facts = [
    trail.length === 0 && languages.slice(0, MOST_LANGUAGES).map(languageName).join(", "),
    t("common.files", { count }),
    state.revision && t("map.revision", { number: architecture.revision }),
    architecture.components.some((component) => component.named_by_model) && t("map.model_names"),
  ];
  const { note, isWarning } = trail.length === 0 ? coverageOf(coverage) : {};
  return h(
    "header",
    { class: "map-heading" },
    breadcrumb(trail),
    h("small", { class: "muted", title: note }, facts.filter(Boolean).join(" · ")),
    glossary.length > 0 && glossaryButton(glossary),
    isWarning && h("small", { class: "map-coverage warn" }, note),
    state.revision && link({ revision: null }, { class: "button small map-time" }, t("map.back_to_today")),
    (state.turn || state.branch) && !state.revision && flip(attention),
  );
}

/** Says why some boxes have no arrows. */
export function unreadNote({ unread_languages: unread }) {
  const languages = unread.map(languageName).join(", ");
  return languages && h("p", { class: "map-outside muted" }, t("system.unread", { languages }));
}

/** Inside a component: who uses it from outside, or uses the part that is pointed at. */
export function usedFromOutside({ used_from_outside: uses }, { subject }) {
  if (uses.length === 0) return null;
  const users = Map.groupBy(uses, ({ name }) => name);
  const chip = ([name, own]) => {
    const counted = own.filter(({ part }) => !subject || part === subject);
    const count = counted.reduce((sum, { weight }) => sum + weight, 0);
    return h("span", { class: ["chip", count === 0 && "dim"], title: t("map.imports", { count }) }, name);
  };
  return h("p", { class: "map-outside" }, h("span", { class: "muted" }, t("map.used_outside")), [...users].map(chip));
}

function flip(attention) {
  const button = (before, label) =>
    h("button", { "aria-pressed": attention.before === before, onclick: () => attention.flip(before) }, label);
  return h("span", { class: "map-time map-flip" }, button(true, t("map.before")), button(false, t("map.after")));
}

/** What was there before the turn and has no box or arrow of its own. It takes room on both sides, or the boxes would move. */
export function goneNote({ files, impact }, { before }) {
  const removed = (impact?.system ?? []).filter(({ kind, change }) => change === "removed" && kind !== "resource");
  const gone = new Set([
    ...removed.map(({ name }) => name),
    ...files.filter(({ status }) => status === "deleted").map(({ path }) => path),
  ]);
  const names = [...gone].join(", ");
  return names && h("p", { class: ["map-gone small muted clip", !before && "unseen"], title: names }, t("map.gone", { names }));
}

/** The components that have no box, and the key to the arrows that are drawn. */
export function footing({ layout }, scene, attention) {
  const tones = scene.arrows.map(scene.toneOf);
  const hidden = tones.filter((tone) => !tone).length;
  const pointing = tones.includes("in") || tones.includes("out");
  const keys = [
    ...(pointing ? ["out", "in"] : [tones.some(Boolean) && "import"]),
    layout.arrows.some((arrow) => arrow.inferred) && "inferred",
    tones.includes("new") && "new",
    tones.includes("gone") && "gone",
    tones.includes("breach") && "breach",
  ];
  return h(
    "footer",
    { class: "map-footing" },
    layout.alongside.length > 0 && h("span", { class: "muted" }, t("map.alongside")),
    layout.alongside.map((id) => alongsideChip(scene.components.get(id), scene, attention)),
    layout.undrawn.length > 0 && undrawnButton(layout.undrawn),
    h(
      "span",
      { class: "map-legend" },
      keys.filter(Boolean).map((key) => h("span", { class: ["map-key", key] }, t(`map.key.${key}`))),
      hidden > 0 && !pointing && h("span", { class: "map-hidden" }, t("map.hidden", { count: hidden })),
    ),
  );
}

function undrawnButton(names) {
  const props = { class: "link small", title: names.join(", "), "aria-haspopup": "dialog", onclick: () => openSystem() };
  return h("button", props, t("map.undrawn", { count: names.length }));
}

function breadcrumb(trail) {
  const names = [projectName(state.project), ...trail.map(({ name }) => name)];
  const crumb = (name, depth) => {
    if (depth === trail.length) return h("strong", { "aria-current": "location" }, name);
    const inside = trail.slice(0, depth).map(({ id }) => id).join("/") || null;
    return [link({ inside, component: trail[depth].id }, {}, name), h("span", { class: "muted" }, "›")];
  };
  return h("nav", { class: "map-trail", tabindex: -1, "aria-label": t("map.trail") }, names.map(crumb));
}

function glossaryButton(glossary) {
  const entry = ({ term, meaning }) => [h("dt", h("strong", term)), h("dd", { class: "prose" }, meaning)];
  const body = () => [h("p", { class: "muted small" }, t("map.glossary_origin")), h("dl", glossary.map(entry))];
  const onclick = () => openDialog({ name: "map-glossary", title: () => t("map.glossary"), body });
  return h("button", { class: "link small", "aria-haspopup": "dialog", onclick }, t("map.glossary"));
}

/** What the map leaves out. Only files that the reader may miss get a warning; the rest are told in a tooltip. */
function coverageOf({ total, included, left_out }) {
  const reasons = Object.entries(left_out).filter(([, count]) => count > 0);
  const why = reasons.map(([reason, count]) => tOr(`map.left_out.${reason}`, `${count} ${reason}`, { count }));
  return {
    note: reasons.length > 0 && t("map.left_out", { included, total, reasons: why.join(" · ") }),
    isWarning: reasons.some(([reason]) => !LEFT_OUT_ON_PURPOSE.includes(reason)),
  };
}

function alongsideChip(component, scene, attention) {
  const { id, name, summary, files } = component;
  const [changed, selected] = [scene.changed.has(id), state.component === id];
  return h(
    "button",
    {
      key: id,
      class: ["tag", changed && "changed"],
      "data-component": id,
      "aria-pressed": selected,
      title: summary,
      onclick: () => attention.select(selected ? null : id),
    },
    `${name} `,
    h("span", { class: "map-count" }, changed ? tally(component, scene) : formatNumber(files.length)),
  );
}
