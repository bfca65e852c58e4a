// The History dialog: what changed between two revisions of the architecture, and the turns responsible.

import { get, post } from "../core/api.js";
import { openDialog, toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatTime, language, t } from "../core/i18n.js";
import { breakable, link } from "../core/links.js";
import { emptyState, errorState, loaded, loadingState } from "../core/states.js";
import { aside, group, remark, shortList, turnLink } from "./pieces.js";

/** Opens on the latest two revisions. */
export function openHistory() {
  let history = {};
  const chosen = { from: null, to: null };
  const panel = openDialog({ name: "map-history", title: () => t("map.history.title"), body });

  async function load() {
    try {
      const { revisions } = await get("/api/architecture/history");
      history = { revisions: revisions.sort((a, b) => b.revision - a.revision) };
      [chosen.to, chosen.from] = revisions.map(({ revision }) => revision);
    } catch (error) {
      history = { error };
    }
    panel.redraw();
  }

  function body() {
    const { revisions, error } = history;
    if (!revisions) return error ? errorState(error, load) : loadingState();
    if (revisions.length < 2) return emptyState(t("map.history.single"), t("map.history.single_advice"));
    const [from, to] = [chosen.from, chosen.to].sort((a, b) => a - b);
    const fetch = () => get("/api/architecture/changes", { from, to });
    return [
      h("div", { class: "row" }, picker("from", revisions), picker("to", revisions)),
      actions(from, revisions[0].revision),
      from === to
        ? remark(t("map.history.same"))
        : loaded(`${from} ${to} ${language.value}`, fetch, (changes) => changeList(changes, panel.close)),
    ];
  }

  /** For the earlier of the two revisions chosen. */
  function actions(revision, latest) {
    if (revision === latest) return null;
    const restore = async () => {
      const { changed } = await post("/api/architecture/restore", { revision });
      panel.close();
      toast(t(changed ? "parts.restored" : "parts.restore_same", { number: revision }));
    };
    return h(
      "p",
      { class: "row" },
      h("span", { class: "muted grow" }, t("map.revision", { number: revision })),
      link({ revision, inside: null }, { class: "button small", onclick: panel.close }, t("parts.show")),
      h("button", { class: "button small", onclick: () => restore().catch(toastError) }, t("parts.restore")),
    );
  }

  function picker(end, revisions) {
    const onchange = (event) => {
      chosen[end] = Number(event.currentTarget.value);
      panel.redraw();
    };
    const option = ({ revision, revised_at }) => {
      const label = `${t("map.revision", { number: revision })} · ${formatTime(revised_at)}`;
      return h("option", { value: revision, selected: revision === chosen[end] }, label);
    };
    const select = h("select", { name: end, onchange }, revisions.map(option));
    return h("label", { class: "field" }, t(`map.history.${end}`), select);
  }

  load();
}

function changeList(changes, close) {
  const groups = Object.entries(linesFor(changes.names, close))
    .map(([kind, draw]) => group(t(`map.history.${kind}`), shortList(changes[kind], draw)))
    .filter(Boolean);
  if (groups.length === 0) return remark(t("map.history.no_difference"));
  const turns = shortList(changes.turns, (event) => turnLink(event, close));
  return h(
    "div",
    { class: "map-changes" },
    groups,
    group(t("map.history.turns"), turns ?? remark(t("map.history.no_turns"))),
  );
}

/** How each kind of change reads, in the order shown. */
function linesFor(names, close) {
  const guide = (path) => link({ file: path, line: null }, { class: "path", onclick: close }, breakable(path));
  const component = ({ name, file_count }) => [name, aside(t("common.files", { count: file_count }))];
  const dependency = ({ source, target, weight }) => [
    `${names[source]} → ${names[target]}`,
    aside(t("map.imports", { count: weight })),
  ];
  return {
    components_added: component,
    components_removed: component,
    components_renamed: ({ before, after }) => `${before} → ${after}`,
    dependencies_added: dependency,
    dependencies_removed: dependency,
    files_added: ({ path, after }) => [guide(path), aside(names[after])],
    files_removed: ({ path, before }) => [h("span", { class: "path" }, breakable(path)), aside(names[before])],
    files_moved: ({ path, before, after }) => [guide(path), aside(`${names[before]} → ${names[after]}`)],
  };
}
