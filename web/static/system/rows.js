// The system's routes, tables, settings and resources as rows that can be listed and searched alike.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { traceLink } from "./trace-link.js";

const PLACES_SHOWN = 3;

/** @typedef {{name: string, detail: string, places: {file: string, line: number}[], traceable?: boolean}} Row */

const ROW_OF = {
  routes: (route) => ({
    name: `${route.method} ${route.path}`,
    detail: [
      route.kind === "page" && t("system.page"),
      route.guards.length > 0 && t("system.guarded", { guards: route.guards.join(", ") }),
    ]
      .filter(Boolean)
      .join(" · "),
    places: [route],
    traceable: true,
  }),
  tables: (table) => ({ name: table.name, detail: table.columns.join(", "), places: [table] }),
  settings: (setting) => ({ name: setting.name, detail: "", places: [setting] }),
  resources: (resource) => ({ name: resource.name, detail: resource.settings.join(", "), places: resource.places }),
  calls: (call) => ({ name: `${call.method} ${call.path}`, detail: "", places: [call] }),
  unresolved: (item) => ({ name: item.name || "?", detail: t(`system.unresolved.${item.kind}`), places: [item] }),
};

/** The lists that have something in them, as [{kind, rows}]. A row matches if it holds every word of `query`. */
export function listsOf(system, query = "") {
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ name, detail, places }) => {
    const text = `${name} ${detail} ${places[0].file}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return Object.entries(ROW_OF)
    .filter(([kind]) => system[kind].length > 0)
    .map(([kind, rowOf]) => ({ kind, rows: system[kind].map(rowOf).filter(matches) }));
}

/** Places in the file `within` are shown by their line alone. @param {Row[]} rows */
export function rowList(rows, within = null) {
  const place = ({ file, line }) =>
    pathLink(file, line || null, file === within && line ? t("system.line", { line }) : null);
  const row = ({ name, detail, places, traceable }) =>
    h(
      "li",
      h("div", h("code", name), traceable && [" ", traceLink(name)], detail && h("small", { class: "muted" }, detail)),
      h(
        "div",
        { class: "system-places" },
        places.slice(0, PLACES_SHOWN).map(place),
        places.length > PLACES_SHOWN &&
          h(
            "details",
            h("summary", t("system.more", { count: places.length - PLACES_SHOWN })),
            places.slice(PLACES_SHOWN).map(place),
          ),
      ),
    );
  return h("ul", { class: "system-rows" }, rows.map(row));
}
