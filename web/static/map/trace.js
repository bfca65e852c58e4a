// The pane that lists the path from a route, through its handler and functions, to tables and resources.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";
import { navigate, state } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { aside, group, pane, remark } from "./pieces.js";
import { trace } from "./source.js";

/** For the route that the URL names. */
export function tracePane() {
  const { data, error } = trace.value;
  const waiting = () => (error ? errorState(error, trace.reload) : loadingState());
  return pane(
    {
      key: `trace ${state.trace}`,
      kind: "map-trace",
      title: t("reach.trace_of", { route: state.trace }),
      controls: h("span", { class: "grow" }),
      onClose: () => navigate({ trace: null }),
    },
    data ? body(data) : waiting(),
  );
}

function body({ route, steps, tables, resources, cut }) {
  if (steps.length === 0) return [remark(t("reach.no_handler")), pathLink(route.file, route.line)];
  const ends = (caption, items) =>
    items.length > 0 && h("p", { class: "wrap" }, h("span", { class: "caption" }, caption), items.map(({ name }) => h("code", name)));
  return [
    ends(t("system.tables"), tables),
    ends(t("system.resources"), resources),
    tables.length + resources.length === 0 && remark(t("reach.no_ends")),
    group(t("reach.path"), tree(steps, null)),
    cut && remark(t("reach.cut")),
    h("small", { class: "muted" }, t("reach.help")),
  ];
}

function tree(steps, parent) {
  const rows = steps.flatMap((step, index) => (step.parent === parent ? [h("li", stepLine(step), tree(steps, index))] : []));
  return rows.length > 0 && h("ul", { class: "trace-steps" }, rows);
}

function stepLine({ name, file, line, sure, tables, resources }) {
  const tag = (text) => [" ", h("span", { class: "tag" }, text)];
  return [
    pathLink(file, line, name),
    aside(file.split("/").at(-1)),
    !sure && aside(`(${t("reach.maybe")})`),
    tables.map(({ name, access }) => tag(t(`reach.access.${access}`, { name }))),
    resources.map(({ name }) => tag(name)),
  ];
}
