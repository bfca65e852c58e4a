// The panes about the architecture itself: a component, an edge, the strongest edges and the reading route.

import { get, latest } from "../core/api.js";
import { fold, h, memo, render } from "../core/dom.js";
import { formatNumber, language, t, tOr } from "../core/i18n.js";
import { breakable, link, pathLink } from "../core/links.js";
import { state } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { boxLabel, opening } from "./blueprint.js";
import { aside, edgeBasis, group, importLine, pane, remark, shortList, turnLink } from "./pieces.js";
import { renameButton } from "./rename.js";
import { forbidButton } from "./rules.js";
import { sameEdge } from "./scene.js";
import { level, map, recentTurns, turnsIn, unfolded } from "./source.js";

const STRONGEST_EDGES = 5;
const FILES_WITHOUT_FOLDS = 12;
const MOST_UNFOLDED = 15; // at one go

const newestLines = latest();

/** A component's summary, files, dependencies both ways and recent turns. */
export function componentPane(component, edges, scene, attention) {
  const { id, name, layer, summary, files } = component;
  const neighbours = (near, far) => neighbourList(edges.filter((edge) => edge[near] === id), far, scene, attention);
  const outside = map.value.data.used_from_outside.filter(({ part }) => part === id);
  const controls = [
    h("span", { class: "chip" }, t(`map.layer.${layer}`)),
    h("span", { class: "grow" }),
    renameButton(component),
    component.can_open && link(opening(id), { class: "button small" }, t("map.open")),
  ];
  return pane(
    { key: `component ${id}`, kind: "map-details", title: name, controls, onClose: () => attention.select(null) },
    summary && h("p", { class: "prose", "data-component": id }, summary),
    component.named_by_model && h("small", { class: "muted" }, t("map.named_by_model")),
    h(
      "div",
      { class: "map-columns" },
      group(t("common.files", { count: files.length }), fileList(component)),
      group(t("map.depends_on"), neighbours("source", "target")),
      group(t("map.used_by"), neighbours("target", "source")),
      group(t("map.used_outside"), shortList(outside, ({ name, weight }) => [name, aside(edgeBasis({ weight }))])),
      group(t("map.recent_turns"), turnList(component)),
    ),
  );
}

/** What uses a resource, and where the code names it. */
export function resourcePane({ id, name, summary, places }, scene, attention) {
  const users = scene.arrows.filter(({ target }) => target === id);
  const controls = h("small", { class: "muted grow clip" }, summary);
  return pane(
    { key: id, kind: "map-details", title: name, controls, onClose: () => attention.select(null) },
    h(
      "div",
      { class: "map-columns" },
      group(t("map.used_by"), neighbourList(users, "source", scene, attention)),
      group(t("map.named_in"), shortList(places, codeLine)),
    ),
  );
}

/** The parts that one box stands for. Selecting one draws it. */
export function gatheredPane({ id, name, members }, scene, attention) {
  const next = members.slice(0, MOST_UNFOLDED).map((member) => member.id);
  const onclick = () => {
    unfolded.set([...unfolded.value, ...next]);
    attention.select(null);
  };
  const label = next.length < members.length ? t("map.draw_next", { count: next.length }) : t("map.draw_all");
  const controls = [h("span", { class: "grow" }), h("button", { class: "button small", onclick }, label)];
  const row = (part) => {
    const { note, about } = boxLabel(part, scene);
    return [link({ component: part.id }, {}, part.name), aside(note || about)];
  };
  const onClose = () => attention.select(null);
  return pane({ key: id, kind: "map-details", title: name, controls, onClose }, shortList(members, row, 40));
}

/** The lines behind an edge. They are read again for each new answer of /api/map, which is `data`. */
export function edgePane(edge, data, scene, attention) {
  const { source, target, inferred } = edge;
  const [from, to] = [source, target].map((id) => scene.components.get(id));
  const canForbid = !inferred && !state.revision && data.architecture.edges.includes(edge);
  const draw = ({ imports, lines = [], total }) => [
    shortList(imports, importLine, 50) ?? shortList(lines, codeLine, 50) ?? remark(t(state.revision ? "map.no_old_lines" : "map.no_imports")),
    total > imports.length + lines.length && remark(t("map.first_of", { count: imports.length + lines.length, total })),
  ];
  const fetch = () => get("/api/map/edge", { ...level(), source, target });
  const lines = () => memo("lines", [data, language.value], () => refreshed(fetch, draw));
  return pane(
    {
      key: `edge ${source} ${target}`,
      kind: "map-edge",
      title: edgeName(edge, scene),
      controls: [h("small", { class: "muted grow map-aside" }, edgeBasis(edge)), canForbid && forbidButton(from, to)],
      onClose: () => attention.selectEdge(null),
    },
    inferred ? remark(t("map.inferred_edge")) : lines(),
  );
}

/** An element that keeps what it shows, and so its scroll and focus, until the newer answer is there. */
function refreshed(fetch, draw) {
  async function load() {
    const show = (content) => document.querySelectorAll(".map-lines").forEach((element) => render(element, content));
    await newestLines(fetch()).then(
      (answer) => show(draw(answer)),
      (error) => show(errorState(error, load)),
    );
  }
  load();
  return h("div", { class: "map-lines", mount: (element) => render(element, loadingState()) });
}

function codeLine({ file, line, route }) {
  return [route && [h("code", route), " "], pathLink(file, line || null)];
}

function neighbourList(edges, far, scene, attention) {
  const neighbour = (edge) => {
    const { id, kind, name } = scene.components.get(edge[far]);
    const props = { class: "clip grow" };
    return edgeRow(kind === "app" ? h("span", props, name) : link({ component: id }, props, name), edge, attention);
  };
  return shortList(heaviestFirst(edges), neighbour, 12) ?? remark(t("map.none"));
}

/** What to look at while nothing is selected. */
export function overviewPane(scene, attention) {
  const row = (edge) => edgeRow(h("span", { class: "clip grow" }, edgeName(edge, scene)), edge, attention);
  return pane(
    { key: "overview", kind: "map-overview", title: t("map.strongest") },
    shortList(heaviestFirst(scene.arrows).slice(0, STRONGEST_EDGES), row) ?? remark(t("map.no_edges")),
    scene.arrows.length > 0 && h("p", { class: "muted small" }, t("map.hint")),
  );
}

/** A few files to read in order, from an entry point inward. */
export function routePane(route) {
  const stop = ({ path, reason, count }) =>
    h("li", { key: path }, pathLink(path), aside(tOr(`map.reason.${reason}`, reason, { count })));
  return pane(
    { key: "route", kind: "map-route", title: t("map.start_reading") },
    route.length > 0 ? h("ol", route.map(stop)) : remark(t("map.no_route")),
  );
}

function fileList({ files, blocks }) {
  const paths = (some) => {
    const shared = sharedFolder(some).length;
    return shortList(some, (path) => pathLink(path, null, breakable(path.slice(shared))), 40);
  };
  const folded = blocks.filter((block) => block.files.length > 1);
  if (files.length <= FILES_WITHOUT_FOLDS || folded.length === 0) return paths(files);
  const inBlocks = new Set(folded.flatMap((block) => block.files));
  const others = { name: t("map.other_files"), files: files.filter((path) => !inBlocks.has(path)) };
  return [...folded, others]
    .filter((block) => block.files.length > 0)
    .map((block) => {
      const summary = [h("span", { class: "clip" }, block.name), aside(formatNumber(block.files.length))];
      return fold({ key: block.name, class: "map-block" }, summary, () => paths(block.files));
    });
}

/** The folder, with its slash, that holds all of `paths`. Repeating it would fill a narrow column. */
function sharedFolder(paths) {
  let folder = paths[0]?.replace(/[^/]*$/, "") ?? "";
  while (!paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

function turnList(component) {
  const { data, error } = recentTurns.value;
  if (!data) return error ? errorState(error, recentTurns.reload) : loadingState();
  return shortList(turnsIn(component, data), turnLink) ?? remark(t("map.no_turns"));
}

function edgeRow(label, edge, attention) {
  const onclick = () => attention.selectEdge(edge);
  const props = { class: "link small map-aside", "aria-pressed": sameEdge(edge, attention.edge), onclick };
  return h("span", { class: "row" }, label, h("button", props, edgeBasis(edge)));
}

function edgeName({ source, target }, { components }) {
  return `${components.get(source).name} → ${components.get(target).name}`;
}

function heaviestFirst(edges) {
  return [...edges].sort((a, b) => b.weight - a.weight);
}
