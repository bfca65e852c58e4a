// The right-hand side: two views behind two tabs. A view is mounted when first shown, and then keeps its place.
// A narrow window has room for one pane, so there the timeline is a tab too, and shows while the URL names no view.

import { h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { navigate, state, subscribe } from "../core/state.js";

const { mountFileTree } = lazy(() => import("../files/tree-view.js"));
const { mountArchitecture } = lazy(() => import("../map/view.js"));

const VIEWS = [
  { id: "architecture", label: () => t("shell.architecture"), mount: mountArchitecture },
  { id: "files", label: () => t("shell.file_tree"), mount: mountFileTree },
];
const TIMELINE = { id: "timeline", label: () => t("shell.timeline") };
const narrow = matchMedia("(width < 800px)");

/** Draw the tabs and the current view into `root`. */
export function mountViews(root) {
  const tabs = h("div", { class: "tabs", role: "tablist", onkeydown });
  const bar = h("div", { class: "view-bar" }, tabs);
  const mounted = new Map();
  root.append(bar);

  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const views = offered();
    if (step) goToView(views.at((views.indexOf(currentView()) + step) % views.length).id);
  }

  function mount(view) {
    const toolbar = h("div", { class: "toolbar" });
    const pane = h("div", {
      class: "view",
      id: `view-${view.id}`,
      role: "tabpanel",
      "aria-labelledby": `tab-${view.id}`,
    });
    bar.append(toolbar);
    root.append(pane);
    mounted.set(view, [pane, toolbar]);
    view.mount(pane, toolbar);
  }

  function draw() {
    const current = currentView();
    render(
      tabs,
      offered().map((view) => tab(view, view === current)),
    );
    for (const [view, parts] of mounted) for (const part of parts) part.hidden = view !== current;
    root.classList.toggle("tabs-only", current === TIMELINE);
    if (current.mount && !mounted.has(current)) mount(current);
  }

  subscribe(["view"], draw);
  language.subscribe(draw);
  narrow.addEventListener("change", draw);
  draw();
}

/** Show a view, the current one by default, and take the keyboard to its tab. */
export function goToView(id = currentView().id) {
  show(offered().find((view) => view.id === id));
  document.getElementById(`tab-${id}`)?.focus();
}

function offered() {
  return narrow.matches ? [TIMELINE, ...VIEWS] : VIEWS;
}

function currentView() {
  return VIEWS.find((view) => view.id === state.view) ?? offered()[0];
}

function show(view) {
  navigate({ view: view === offered()[0] ? null : view.id });
}

function tab(view, selected) {
  const props = { id: `tab-${view.id}`, role: "tab", "aria-selected": selected, tabindex: selected ? 0 : -1 };
  return h("button", { ...props, onclick: () => show(view) }, view.label());
}
