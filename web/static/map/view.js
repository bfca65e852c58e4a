// The architecture view: the blueprint, and beside or under it the panes that explain what is selected.

import { h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { status } from "../core/live.js";
import { navigate, state, subscribe } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { tracePane } from "./trace.js";
import { blueprint, fit, position } from "./blueprint.js";
import { componentPane, edgePane, gatheredPane, overviewPane, resourcePane, routePane } from "./details.js";
import { footing, goneNote, heading, unreadNote, usedFromOutside } from "./frame.js";
import { impactPane } from "./impact.js";
import { breaches, followRules } from "./rules.js";
import { sameEdge, sceneOf } from "./scene.js";
import { follow, map, recentTurns, revising, trace, turn } from "./source.js";
import { buttons, modelFailure } from "./toolbar.js";

const LINGER_MILLISECONDS = 450; // time to reach one of the arrows that pointing at a box has shown

/** Draw the view into `root` and its buttons into `toolbar`, and keep both up to date. */
export function mountArchitecture(root, toolbar) {
  let room = { width: 0, height: 0 };
  let drawing = false;
  let hadFocus = false;
  const resizing = new ResizeObserver(([{ contentRect }]) => {
    room = contentRect;
    requestAnimationFrame(draw);
  });
  const attention = createAttention(drawSoon);

  /** One change of state empties several resources in turn; draw once they all have. */
  function drawSoon() {
    if (!drawing) queueMicrotask(draw);
    drawing = true;
  }

  function draw() {
    drawing = false;
    const { data } = map.value;
    const ready = data?.architecture.components.length > 0;
    const scale = ready && fit(data.layout, room);
    hadFocus ||= root.contains(document.activeElement);
    render(toolbar, buttons(data, () => currentScene(data, attention)));
    render(root, ready ? view(data, scale, attention, resizing) : placeholder(map.value));
    if (!ready) return;
    position(root.querySelector(".map-blueprint"), data.layout, scale);
    // What the keyboard was on may have gone with a pane or a level.
    if (hadFocus && document.activeElement === document.body) {
      const heir = root.querySelector(".map-canvas [aria-pressed=true]") ?? root.querySelector(".map-trail");
      heir.focus({ preventScroll: true });
    }
    hadFocus = false;
  }

  subscribe(["project", "inside", "component", "turn", "branch", "revision"], attention.forgetEdge);
  subscribe(["project", "inside", "turn"], () => attention.point(null));
  subscribe(["project", "turn", "branch"], () => attention.flip(false));
  for (const source of [map, turn, trace, recentTurns, revising, breaches, language, status]) source.subscribe(drawSoon);
  follow();
  followRules();
  draw();
}

/** What the reader is looking at beyond the URL's selection: the box under the pointer or focus, and an edge. */
function createAttention(onChange) {
  const set = (changes) => {
    Object.assign(attention, changes);
    onChange();
  };
  let leaving;
  const attention = {
    pointed: null,
    before: false, // whether the picture is that before the selected turn or branch
    edge: null,
    dismissed: null, // the code of a model's failure that the reader has seen
    point(pointed) {
      attention.stay();
      set({ pointed });
    },
    leave() {
      attention.stay();
      leaving = setTimeout(() => set({ pointed: null }), LINGER_MILLISECONDS);
    },
    stay: () => clearTimeout(leaving),
    flip: (before) => set({ before }),
    select: (component) => navigate({ component }),
    selectEdge: (edge) => set({ edge: edge && sameEdge(edge, attention.edge) ? null : edge, pointed: null }),
    forgetEdge: () => set({ edge: null }),
    dismiss: (dismissed) => set({ dismissed }),
  };
  return attention;
}

/** Every edge of the level, whether or not its ends have boxes. */
function edgesIn({ architecture, layout }) {
  return [...architecture.edges, ...layout.links];
}

function currentScene(data, attention) {
  return sceneOf(data, {
    event: state.revision ? null : turn.value.data,
    trace: state.revision ? null : trace.value.data,
    before: attention.before,
    spotlight: attention.pointed ?? state.component,
    edge: edgesIn(data).find((each) => sameEdge(each, attention.edge)),
    breaches: state.revision ? [] : breaches.value,
  });
}

function view(data, scale, attention, resizing) {
  const scene = currentScene(data, attention);
  const onclick = (event) => {
    if (event.target.closest(".map-box, .map-arrow")) return;
    attention.forgetEdge();
    attention.select(null);
  };
  const stage = h("div", { class: "map-stage", onclick }, blueprint(data.layout, scene, scale, attention));
  queueMicrotask(() => stage.isConnected && watchOnly(resizing, stage));
  const notice = staleNotice(map.value.error) ?? modelNotice(data.architecture_job.error, attention);
  const gone = !state.revision && turn.value.data && goneNote(turn.value.data, scene);
  const notes = [notice, unreadNote(data), usedFromOutside(data, scene)];
  const canvas = [heading(data, attention), notes, stage, gone, footing(data, scene, attention)];
  return h(
    "div",
    { key: "map", class: "map", onkeydown: (event) => stepBack(event, attention) },
    h("section", { class: "map-canvas" }, canvas),
    h("div", { class: "map-panes" }, panes(data, scene, attention)),
  );
}

function watchOnly(observer, element) {
  observer.disconnect();
  observer.observe(element);
}

/** At most two, the most specific first. */
function panes(data, scene, attention) {
  const [shape, subject] = [scene.components.get(state.component), state.turn ?? state.branch];
  const edge = edgesIn(data).find((each) => sameEdge(each, attention.edge));
  const impact = subject ? impactPane(subject, data.whole) : state.trace && tracePane();
  const lines = edge && edgePane(edge, data, scene, attention);
  if (shape?.kind === "component") return [componentPane(shape, edgesIn(data), scene, attention), lines || impact];
  if (shape?.kind === "resource") return [resourcePane(shape, scene, attention), lines || impact];
  if (shape?.kind === "gathered") return [gatheredPane(shape, scene, attention), lines || impact];
  if (impact) return [impact, lines];
  const isRouteUnknown = state.revision && data.reading_route.length === 0; // only today's map has one
  return [overviewPane(scene, attention), lines || (!isRouteUnknown && routePane(data.reading_route))];
}

/** Escape lets go of the edge, the component and the trace, and then leaves the opened component. */
function stepBack(event, attention) {
  if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
  const trail = state.inside?.split("/");
  if (attention.edge) attention.forgetEdge();
  else if (state.component) attention.select(null);
  else if (state.trace) navigate({ trace: null });
  else if (trail) navigate({ component: trail.pop(), inside: trail.join("/") || null });
  else return;
  event.preventDefault();
}

function staleNotice(error) {
  const retry = h("button", { class: "link", onclick: map.reload }, t("common.retry"));
  return error && h("p", { class: "notice warn", role: "alert" }, t("map.stale", { cause: error.message }), " ", retry);
}

function modelNotice(error, attention) {
  if (!error || error.code === attention.dismissed) return null;
  const dismiss = h("button", { class: "link", onclick: () => attention.dismiss(error.code) }, t("shell.dismiss"));
  return h("p", { class: "notice warn", role: "status" }, modelFailure(error), " ", dismiss);
}

function placeholder({ data, error }) {
  if (error?.status === 404 && (state.inside || state.revision)) {
    const back = link({ inside: null, revision: null, component: null }, { class: "button" }, t("map.whole_map"));
    return emptyState(t("map.part_gone"), t("map.part_gone_advice"), back);
  }
  if (error) return errorState(error, map.reload);
  if (!data) return loadingState();
  if (!data.scanning) return emptyState(t("map.empty"), t("map.empty_advice"));
  const { included: done, total } = data.coverage;
  return loadingState(total > 0 ? t("map.scanning_count", { done, total }) : t("map.scanning"));
}
