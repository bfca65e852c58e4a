// What a turn or branch does to the application: as one sentence, and as a row for each route, table or setting.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { listed } from "./kinds/words.js";

const KINDS = ["route", "table", "column", "setting"];
const CHANGES = ["added", "changed", "removed"];

/** "Adds 1 route, 1 column and a call to Slack." Empty when there is nothing to say. */
export function systemSentence(items = []) {
  const sentence = (change) => {
    const ofKind = (kind) => items.filter((item) => item.change === change && item.kind === kind);
    const counted = KINDS.map((kind) => ofKind(kind).length > 0 && t(`application.${kind}s`, { count: ofKind(kind).length }));
    const parts = [...counted.filter(Boolean), ...ofKind("resource").map(({ name }) => t("application.use_of", { name }))];
    const list = parts.length > 1 ? t("application.and", { first: listed(parts.slice(0, -1)), last: parts.at(-1) }) : parts[0];
    return list && t(`application.sentence.${change}`, { list });
  };
  return CHANGES.map(sentence).filter(Boolean).join(" ");
}

/** What happened, to what, and where. `linkTo(path, line)` draws the place. */
export function systemRow(item, linkTo = pathLink) {
  const { kind, change, name, file, line } = item;
  const label = t(`application.label.${change}`, { kind: t(`application.${kind}`) });
  const place = file && linkTo(file, change === "removed" ? null : line || null);
  return h(
    "div",
    { class: "system-change" },
    h("span", { class: change === "added" ? "warn" : "muted" }, label),
    h("span", h("code", name), " ", guardNote(item)),
    h("span", { class: "clip small", title: file }, place),
  );
}

function guardNote({ kind, change, guards, missing_guards: missing, neighbours: count }) {
  if (kind !== "route" || change === "removed") return null;
  if (guards.length > 0) return h("small", { class: "muted" }, t("application.guarded", { guards: listed(guards) }));
  if (missing.length === 0) return h("small", { class: "muted" }, t("application.no_guard"));
  const key = count > 0 ? "application.neighbours_guarded" : "application.lost_guard";
  return h("span", { class: "bad" }, t(key, { count, guards: listed(missing) }));
}
