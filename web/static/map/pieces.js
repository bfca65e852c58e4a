// Small parts that the panes under the map share.

import { fold, h } from "../core/dom.js";
import { formatFullTime, formatTime, t, tNodes } from "../core/i18n.js";
import { link, pathLink } from "../core/links.js";
import { titleOf } from "../core/names.js";

/** A card with a heading. A new `key` starts it afresh, scrolled to its top. */
export function pane({ key, kind, title, controls, onClose }, ...body) {
  const close = h("button", { class: "icon-button", "aria-label": t("common.close"), onclick: onClose }, "×");
  return h(
    "section",
    { key, class: ["map-pane", kind] },
    h("header", h("h3", { class: "clip" }, title), controls, onClose && close),
    h("div", { class: "map-pane-body" }, body),
  );
}

/** A captioned group; nothing when `content` is falsy. */
export function group(caption, content) {
  return content && h("div", { key: caption, class: "map-group" }, h("h4", { class: "caption" }, caption), content);
}

/** A sentence in muted text, such as the one that stands in for an empty list. */
export function remark(text) {
  return h("p", { class: "muted" }, text);
}

/** A short note in muted text. */
export function aside(text) {
  return h("small", { class: "muted" }, ` ${text}`);
}

/** A list of `draw(item)` that folds all but its first few items away; nothing when there are none. */
export function shortList(items, draw, first = 8) {
  if (items.length === 0) return null;
  const list = (some) => h("ul", some.map((item) => h("li", draw(item))));
  if (items.length <= first + 1) return list(items);
  const more = t("common.show_more", { count: items.length - first });
  return [list(items.slice(0, first)), fold({ class: "map-more" }, more, () => list(items.slice(first)))];
}

/** "3 imports", "HTTP · 9 routes", "2 uses", or "inferred" for an edge that only a model vouches for. */
export function edgeBasis({ weight, inferred, kind = "imports" }) {
  return inferred ? t("map.key.inferred") : t(`map.${kind}`, { count: weight });
}

/** "a.py:4 imports b.py" */
export function importLine({ from, to, line }, key = "map.import_line") {
  return h("span", { class: "muted" }, tNodes(key, { from: pathLink(from, line), to: pathLink(to) }));
}

/** A turn's prompt and time, which selects the turn. */
export function turnLink({ event_id, title, occurred_at }, onclick) {
  return h(
    "span",
    { class: "row" },
    link({ turn: event_id }, { class: "clip grow", title, onclick }, titleOf({ title })),
    h("small", { class: "muted map-aside", title: formatFullTime(occurred_at) }, formatTime(occurred_at)),
  );
}
