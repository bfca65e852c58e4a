// Decides what stands out on the map: what a turn or branch changed, and what the reader points at.

import { t } from "../core/i18n.js";
import { boxesOf, shapesOf } from "./shapes.js";

const SIGNS = { added: "+", removed: "−", changed: "~" };
const FILE_STATUS = { added: "added", removed: "deleted" };

/**
 * @typedef {object} Scene
 * @property {Map<string, import("./shapes.js").Shape>} components  every shape, by id
 * @property {object[]} boxes  those that are drawn
 * @property {object[]} arrows  between those boxes, drawn or not
 * @property {Map<string, number>} changed  for each shape that the turn touched, how many of its present files
 * @property {Set<string>} added  the shapes that the turn brought
 * @property {Set<string>} gone  those that it took away
 * @property {boolean} before
 * @property {?string} subject  the box that is pointed at or selected
 * @property {(id: string) => string} news  such as "+1 column", or before the turn the names of what it removed
 * @property {(id: string) => boolean} isDim
 * @property {(arrow: object) => "new"|"gone"|"breach"|"out"|"in"|"lit"|"rest"|"faint"|null} toneOf  null when it is not drawn
 */

/**
 * With `before`, what the turn brought is left out, and otherwise what it took away. All else stays in its place.
 * @param {object} data  the answer of /api/map
 * @param {{event: ?object, trace: ?object, before: boolean, spotlight: ?string, edge: ?object, breaches: object[]}} attention
 * @returns {Scene}
 */
export function sceneOf(data, { event, trace, before, spotlight, edge, breaches }) {
  const components = shapesOf(data, before);
  const paths = new Set(event?.files.map((file) => file.path));
  const impact = (data.trail.length === 0 && event?.impact) || {}; // it speaks of the top level only
  const added = shapesOnOneSide(components, event?.files ?? [], impact, "added");
  const gone = shapesOnOneSide(components, event?.files ?? [], impact, "removed");
  const changed = changedShapes(components, paths, impact);
  const isNew = (arrow) =>
    ends(arrow).some((id) => added.has(id)) ||
    (arrow.kind === "imports" && impact.dependencies_added?.some((each) => sameEdge(arrow, asEdge(each))));
  const isGone = (arrow) =>
    ends(arrow).some((id) => gone.has(id)) ||
    (arrow.kind === "imports" && data.sides?.cut.some(([source, target]) => sameEdge(arrow, { source, target })));
  const boxes = boxesOf(data.layout).filter(({ id }) => !(before ? added : gone).has(id));
  const arrows = [...data.layout.arrows, ...data.layout.links].filter((arrow) => !(before ? isNew : isGone)(arrow));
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
    const isTelling = arrow.at_rest || arrow.kind === "imports" || subject;
    if (isTelling && isNew(arrow)) return "new";
    if (isTelling && isGone(arrow)) return "gone";
    if (touching.includes(arrow)) return arrow.target === subject ? "in" : "out";
    if (sameEdge(arrow, edge)) return "lit";
    return arrow.at_rest ? "rest" : null;
  }
  const news = (id) => (before ? namesRemoved : newsOf)(changesIn(components.get(id), impact, data.sides));
  const isDim = (id) => bright !== null && !bright.has(id) && !changed.has(id);
  return { components, boxes, arrows, changed, added, gone, before, subject, news, toneOf, isDim };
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

/** @param {"added"|"removed"} how */
function shapesOnOneSide(shapes, files, { system = [] }, how) {
  const paths = new Set(files.filter(({ status }) => status === FILE_STATUS[how]).map(({ path }) => path));
  const resources = system.filter(({ kind, change }) => kind === "resource" && change === how);
  // A folder whose files were all replaced is there on both sides.
  const holdsOthers = (home) => files.some(({ path }) => path.startsWith(`${home}/`) && !paths.has(path));
  const isOneSided = ({ id, kind, name, files, home }) =>
    kind === "resource"
      ? resources.some((each) => each.name === name || `resource:${each.name}` === id)
      : files.length > 0 && files.every((path) => paths.has(path)) && !holdsOthers(home);
  return new Set([...shapes.values()].filter(isOneSided).map(({ id }) => id));
}

function changesIn({ id, files }, { system = [] }, sides) {
  return system.filter(({ kind, file }) => kind !== "resource" && (files.includes(file) || sides?.holders[file] === id));
}

function namesRemoved(own) {
  return own.filter(({ change }) => change === "removed").map(({ name }) => name).join(", ");
}

function newsOf(own) {
  const alike = Map.groupBy(own, ({ kind, change }) => `${kind} ${change}`);
  const words = (same) => SIGNS[same[0].change] + t(`map.count.${same[0].kind}s`, { count: same.length });
  return [...alike.values()].map(words).join(" ");
}
