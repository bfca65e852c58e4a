// One folder of the discovery centre: a candidate, a stored project or an ignored folder.

import { h } from "../core/dom.js";
import { formatFullTime, formatTime, t } from "../core/i18n.js";
import { agentName, projectName } from "../core/names.js";
import { state } from "../core/state.js";

/** `act` holds a function of the path for each thing that can be done. */
export function candidateRow(candidate, act) {
  const { path, basis, sample_files: samples } = candidate;
  const isSure = basis === "modified_file";
  return row(
    "candidate",
    path,
    h("span", { class: ["tag", isSure ? "good" : "warn"] }, t(`projects.basis.${basis}`)),
    [
      isSure
        ? h(
            "div",
            { class: "samples wrap" },
            samples.map((file) => h("code", { class: "clip", title: file }, file)),
          )
        : h("small", { class: "muted" }, t("projects.cwd_only_help")),
      activity(candidate),
    ],
    [button("track", path, act, isSure && "primary"), button("ignore", path, act, "quiet")],
  );
}

/** A project that is tracked, or whose data is still kept. */
export function projectRow(project, act) {
  const { path, tracked } = project;
  const buttons = tracked
    ? [path !== state.project && button("open", path, act), button("untrack", path, act, "quiet")]
    : [button("track", path, act)];
  const tags = path === state.project && tracked && h("span", { class: "tag" }, t("projects.shown"));
  const forget = button("forget", path, act, "quiet");
  return row(tracked ? "tracked" : "untracked", path, tags, activity(project), [buttons, forget]);
}

/** A folder that is no longer offered. */
export function ignoredRow(path, act) {
  return row("ignored", path, null, null, button("unignore", path, act));
}

function row(kind, path, tags, details, buttons) {
  return h(
    "li",
    { key: path, class: ["folder-row", "card", kind] },
    h(
      "div",
      { class: "grow" },
      h("div", { class: "wrap" }, h("strong", projectName(path)), tags),
      h("div", { class: "path muted" }, path),
      details,
    ),
    h("div", { class: "row" }, buttons),
  );
}

function activity({ agents, turns, last_activity: time }) {
  if (!turns) return h("small", { class: "muted" }, t("projects.no_turns"));
  const text = [agents.map(agentName).join(", "), t("common.turns", { count: turns }), formatTime(time)].join(" · ");
  return h("small", { class: "activity muted", title: formatFullTime(time) }, text);
}

function button(action, path, act, kind) {
  const label = t(`projects.action.${action}`);
  const props = { key: action, class: ["button", "small", kind, action], onclick: () => act[action](path) };
  return h("button", { ...props, "aria-label": `${label} ${projectName(path)}` }, label);
}
