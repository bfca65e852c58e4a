// The pane that says what the selected turn or branch did to the application.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link, pathLink } from "../core/links.js";
import { navigate, state } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { reachLists } from "./reach.js";
import { systemRow } from "../review/system.js";
import { aside, group, importLine, pane, remark, shortList } from "./pieces.js";
import { nameOf } from "./shapes.js";
import { turn } from "./source.js";

/** @param {{components: object[]}} architecture  the top level, which is what an impact speaks of */
export function impactPane(subject, architecture) {
  const { data: event, error } = turn.value;
  const waiting = () => (error ? errorState(error, turn.reload) : loadingState());
  return pane(
    {
      key: `turn ${subject}`,
      kind: "map-impact",
      title: state.turn ? t("map.impact") : t("application.of_branch", { branch: subject }),
      controls: h("span", { class: "grow" }),
      onClose: () => navigate({ turn: null, branch: null }),
    },
    event ? impactOf(event, architecture.components) : waiting(),
  );
}

function impactOf({ files, impact }, components) {
  const { dependencies_added = [], imports_added = [], imports_removed = [], packages_added = [] } = impact ?? {};
  if (files.length + packages_added.length === 0) return remark(t("map.no_changes"));
  const owners = new Map(components.flatMap(({ id, files }) => files.map((path) => [path, id])));
  const named = (id) => nameOf(components.find((component) => component.id === id) ?? { name: id });
  const behind = ({ from, to }) =>
    imports_added.filter((added) => ownerOf(added.from, owners) === from && ownerOf(added.to, owners) === to);
  const explained = new Set(dependencies_added.flatMap(behind));
  const holders = files.map(({ path }) => owners.get(path)).filter(Boolean);
  const touched = new Set([...(impact?.components ?? []), ...holders]);
  const subject = state.turn ? { event_id: state.turn } : { branch: state.branch };
  const chip = (id) => link({ component: id, inside: null }, { class: "chip" }, named(id));
  const newDependency = ({ from, to }) =>
    h(
      "div",
      { class: "map-new" },
      h("p", h("span", { class: "warn" }, t("map.new_dependency")), ` ${named(from)} → ${named(to)}`),
      shortList(behind({ from, to }), importLine, 3),
    );
  return [
    h("div", { class: "system-changes" }, shortList(impact?.system ?? [], systemRow, 6)),
    dependencies_added.map(newDependency),
    group(t("map.packages_added"), packages_added.length > 0 && h("code", packages_added.join(", "))),
    touched.size > 0
      ? h("p", { class: "wrap" }, h("span", { class: "caption" }, t("map.components_touched")), [...touched].map(chip))
      : remark(t("map.outside")),
    group(t("reach.title"), Object.keys(impact?.symbols ?? {}).length > 0 && reachLists(subject, { files, impact })),
    group(t("map.imports_added"), shortList(imports_added.filter((added) => !explained.has(added)), addedLine, 4)),
    group(t("map.imports_removed"), shortList(imports_removed, removedLine, 4)),
    group(t("map.symbols"), shortList(Object.entries(impact?.symbols ?? {}), symbolLine, 4)),
  ];
}

/** A Go import names a folder, which belongs to its files' component. */
function ownerOf(path, owners) {
  return owners.get(path) ?? [...owners].find(([file]) => file.replace(/\/?[^/]*$/, "") === path)?.[1];
}

function addedLine(added) {
  return [importLine(added), added.unsure && aside(t("review.unsure_import"))];
}

function removedLine({ from, to }) {
  return importLine({ from, to }, "map.import_gone");
}

function symbolLine([path, names]) {
  return [pathLink(path), " ", h("code", names.join(", "))];
}
