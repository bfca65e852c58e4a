// What a turn did to the architecture, in the few words that fit on its card. The map's pane has the rest.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { listed } from "./kinds/words.js";
import { systemSentence } from "./system.js";

const MOST_NAMED = 6;

/** The section of the card: only what changes the structure. */
export function impactNotes({ impact, findings }) {
  const { dependencies_added: dependencies = [], packages_added: packages = [] } = impact ?? {};
  const inCycles = findings.map(({ evidence }) => evidence.components?.slice(0, 2).map(({ id }) => id).join());
  const pairs = dependencies
    .filter(({ from, to }) => !inCycles.includes([from, to].join()))
    .map(({ from_name: from, to_name: to }) => `${from} → ${to}`);
  const sentence = systemSentence(impact?.system);
  const names = impact?.system?.map(({ name }) => name).join("\n");
  const summary = sentence && h("p", { class: "system-sentence", title: names }, sentence);
  const notes = [summary, note(t("map.new_dependency"), pairs), note(t("map.packages_added"), packages)].filter(Boolean);
  return notes.length > 0 && h("div", { key: "impact", class: "impact-notes small" }, notes);
}

/** The symbols that the turn touched in a file, for that file's row. */
export function touchedSymbols({ impact }, { path }) {
  const names = impact?.symbols?.[path];
  if (!names?.length) return null;
  const short = names.map((name) => name.split(".").at(-1)).join(", ");
  return h("small", { class: "touched-symbols muted", title: names.join(", ") }, h("span", { class: "clip" }, short));
}

function note(label, items) {
  const rest = items.length - MOST_NAMED;
  const named = rest > 0 ? [...items.slice(0, MOST_NAMED), t("review.more", { count: rest })] : items;
  const props = { title: rest > 0 && items.join("\n") };
  return items.length > 0 && h("p", props, h("span", { class: "warn" }, label), " ", listed(named));
}
