// Decides what stands out on the map: what a turn or branch changed, and what the reader points at.

import { t } from "../core/i18n.js";
import { boxesOf, shapesOf } from "./shapes.js";

const SIGNS = { added: "+", removed: "−", changed: "~" };

/**
 * @typedef {object} Scene
 * @property {Map<string, import("./shapes.js").Shape>} components  every shape, by id
 * @property {object[]} boxes  those that are drawn
 * @property {object[]} arrows  between those boxes, drawn or not
 * @property {Map<string, number>} changed  for each shape that the turn touched, how many of its present files
 * @property {Set<string>} added  the shapes that the turn brought
 * @property {boolean} before
 * @property {?string} subject  the box that is pointed at or selected
 * @property {(id: string) => string} news  such as "+1 column"
 * @property {(id: string) => boolean} isDim
 * @property {(arrow: object) => "new"|"breach"|"out"|"in"|"lit"|"rest"|"faint"|null} toneOf  null when it is not drawn
 */

/**
 * With `before`, what the turn brought is left out, and all else stays in its place.
 * @param {object} data  the answer of /api/map
 * @param {{event: ?object, trace: ?object, before: boolean, spotlight: ?string, edge: ?object, breaches: object[]}} attention
 * @returns {Scene}
 */
export function sceneOf(data, { event, trace, before, spotlight, edge, breaches }) {
  const components = shapesOf(data);
  const paths = new Set(event?.files.map((file) => file.path));
  const impact = (data.trail.length === 0 && event?.impact) || {}; // it speaks of the top level only
  const added = addedShapes(components, event?.files ?? [], impact);
  const changed = changedShapes(components, paths, impact);
  const isNew = (arrow) =>
    ends(arrow).some((id) => added.has(id)) ||
    (arrow.kind === "imports" && impact.dependencies_added?.some((each) => sameEdge(arrow, asEdge(each))));
  const boxes = boxesOf(data.layout).filter(({ id }) => !(before && added.has(id)));
  const arrows = [...data.layout.arrows, ...data.layout.links].filter((arrow) => !(before && isNew(arrow)));
  const forbidden = edgesOf(breaches, data.architecture.components);
  // Tests and docs have no arrows, so pointing at them leaves the picture as it is.
  const subject = boxes.some(({ id }) => id === spotlight && !(id in data.layout.members)) ? spotlight : null;
  const touching = arrows.filter((arrow) => ends(arrow).includes(subject));

  let bright = null;
  if (subject) bright = new Set([subject, ...touching.flatMap(ends)]);
  else if (edge) bright = new Set(ends(edge));
  else if (trace?.steps.length > 0) bright = tracedShapes(components, trace);
  const traced = !subject && !edge && bright;

  function toneOf(arrow) {
    if (traced) return ends(arrow).every((id) => traced.has(id)) ? "lit" : (arrow.at_rest && "faint") || null;
    if (subject && !touching.includes(arrow) && !sameEdge(arrow, edge)) return arrow.at_rest ? "faint" : null;
    if (arrow.kind === "imports" && forbidden.some((each) => sameEdge(arrow, each))) return "breach";
    if (isNew(arrow) && (arrow.at_rest || arrow.kind === "imports" || subject)) return "new";
    if (touching.includes(arrow)) return arrow.target === subject ? "in" : "out";
    if (sameEdge(arrow, edge)) return "lit";
    return arrow.at_rest ? "rest" : null;
  }
  const news = (id) => (before ? "" : newsOf(components.get(id), impact.system ?? []));
  const isDim = (id) => bright !== null && !bright.has(id) && !changed.has(id);
  return { components, boxes, arrows, changed, added, before, subject, news, toneOf, isDim };
}

/** Whether two edges join the same components in the same direction. */
export function sameEdge(edge, other) {
  return edge.source === other?.source && edge.target === other.target;
}

/** The edges between components that imports between files, as `{from, to}`, make up. */
export function edgesOf(imports, components) {
  if (imports.length === 0) return [];
  const owners = new Map(components.flatMap(({ id, files }) => files.map((path) => [path, id])));
  const edges = imports.map(({ from, to }) => ({ source: owners.get(from), target: owners.get(to) }));
  return edges.filter(({ source, target }) => source && target && source !== target);
}

function asEdge({ from, to }) {
  return { source: from, target: to };
}

function ends({ source, target }) {
  return [source, target];
}

function tracedShapes(shapes, { route, steps, resources }) {
  const paths = new Set([route.file, ...steps.map(({ file }) => file)]);
  const holders = [...shapes.values()].filter(({ files }) => files.some((path) => paths.has(path)));
  const ids = holders.flatMap(({ id, app }) => (app ? [id, `app:${app}`] : [id]));
  const alternatives = shapes.get("resource:sql")?.alternatives ?? [];
  return new Set([...ids, ...resources.map(({ id }) => `resource:${alternatives.includes(id) ? "sql" : id}`)]);
}

function changedShapes(shapes, paths, impact) {
  const changed = new Map();
  if (paths.size === 0) return changed;
  for (const { id, files } of shapes.values()) {
    const count = files.filter((path) => paths.has(path)).length;
    if (count > 0 || impact.components?.includes(id)) changed.set(id, count);
  }
  return changed;
}

function addedShapes(shapes, files, { system = [] }) {
  const paths = new Set(files.filter(({ status }) => status === "added").map(({ path }) => path));
  const resources = system.filter(({ kind, change }) => kind === "resource" && change === "added");
  const isAdded = ({ id, kind, name, files }) =>
    kind === "resource"
      ? resources.some((each) => each.name === name || `resource:${each.name}` === id)
      : files.length > 0 && files.every((path) => paths.has(path));
  return new Set([...shapes.values()].filter(isAdded).map(({ id }) => id));
}

function newsOf({ files }, changes) {
  const own = changes.filter(({ kind, file }) => kind !== "resource" && files.includes(file));
  const alike = Map.groupBy(own, ({ kind, change }) => `${kind} ${change}`);
  const words = (same) => SIGNS[same[0].change] + t(`map.count.${same[0].kind}s`, { count: same.length });
  return [...alike.values()].map(words).join(" ");
}
