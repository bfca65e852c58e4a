// Links within the page. They are real links, so they can be copied or opened in a new tab.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { addressOf, navigate, state } from "./state.js";

/** A link that applies `changes` to the state. */
export function link(changes, props, ...children) {
  // A link outlives the render that made it, so its address names only what it changes.
  const address = addressOf({ project: state.project, view: state.view, ...changes });
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (endsSelection(event)) return event.stopImmediatePropagation();
    props.onclick?.(event);
    navigate({ project: state.project, ...changes });
  };
  return h("a", { ...props, href: address, draggable: "false", onclick }, children);
}

/** Dragging over a link's text to select it ends in a click, which is not meant to follow the link. */
function endsSelection({ detail: clicks, currentTarget: anchor }) {
  const selection = getSelection();
  return clicks === 1 && !selection.isCollapsed && anchor.contains(selection.anchorNode);
}

/** The one way to show a path: it opens the file's guide, at `line` if given. `label` replaces the text. */
export function pathLink(path, line = null, label = null) {
  const text = label ?? breakable(line ? `${path}:${line}` : path);
  return link({ file: path, line }, { class: "path", title: label && path }, text);
}

/** A path that wraps after its slashes. */
export function breakable(path) {
  return path.split(/(?<=\/)/).map((part, index) => [index > 0 && h("wbr"), part]);
}

/** "Pull request #7". Anything but an http or https address stays text. */
export function pullRequestLink(address) {
  const label = t("review.commits.pull_request", { number: address.split("/").findLast(Boolean) });
  const props = { href: address, title: address, target: "_blank", rel: "noopener noreferrer" };
  return /^https?:\/\//.test(address) ? h("a", props, label) : h("span", label);
}
