// Puts every shape of the picture into words: components, apps, resources and gathered parts.

import { t, tOr } from "../core/i18n.js";
import { summaryOf } from "./describe.js";

/**
 * @typedef {object} Shape
 * @property {string} id
 * @property {"component"|"folder"|"app"|"resource"|"gathered"} kind
 * @property {string} name
 * @property {string} summary
 * @property {string[]} files
 */

/**
 * @param {object} data  the answer of /api/map
 * @param {boolean} before  whether to count routes and tables as they were before the selected turn or branch
 * @returns {Map<string, Shape>} by id
 */
export function shapesOf({ architecture, layout, sides, captions: latest }, before = false) {
  const captions = (before && sides?.before) || latest;
  const shapes = new Map();
  const add = (kind, shape) => shapes.set(shape.id, { files: [], ...shape, kind });
  for (const each of architecture.components) add("component", { ...each, name: nameOf(each), summary: summaryOf(each) });
  for (const each of sides?.folders ?? []) add("folder", each);
  for (const { id } of layout.apps) add("app", { id, ...captions[id], summary: factsOf(captions[id]) });
  for (const { id } of layout.resources) add("resource", { id, ...captions[id], summary: factsOf(captions[id]) });
  for (const [id, ids] of Object.entries(layout.members)) {
    const members = ids.map((member) => shapes.get(member));
    const name = t("map.smaller", { count: ids.length });
    const summary = members.map((each) => nameInFrame(each, shapes)).join(", ");
    add("gathered", { id, name, summary, members, files: members.flatMap(({ files }) => files) });
  }
  return shapes;
}

/** A name without the app that tells it from a namesake, since inside its frame that goes without saying. */
export function nameInFrame({ name, app }, shapes) {
  const suffix = ` (${shapes.get(`app:${app}`)?.name})`.toLowerCase();
  return name.toLowerCase().endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

/** Every box of the layout, in reading order. */
export function boxesOf({ boxes, gathered, resources }) {
  return [...boxes, ...gathered, ...resources].sort((a, b) => a.y - b.y || a.x - b.x);
}

/** Tests, docs and the like are named by TopoCode, not by the project, so their names are translated. */
export function nameOf({ id, name, layer }) {
  return layer === "alongside" ? tOr(`map.alongside.${id}`, name) : name;
}

/** "FastAPI · 23 routes" for an app; for a resource, its tables or else its first setting. */
function factsOf({ words, routes, pages, tables, alternatives }) {
  const counts = Object.entries({ routes, pages, tables }).filter(([, count]) => count > 0);
  const named = tables > 0 && alternatives.length === 0 ? [] : words.slice(0, 1);
  return [...named, ...counts.map(([noun, count]) => t(`map.count.${noun}`, { count }))].join(" · ");
}
