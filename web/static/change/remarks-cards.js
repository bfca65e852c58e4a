// How a remark looks: as a card, and in the editor.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";

const RANGE_STEPS = { ArrowUp: -1, ArrowDown: 1 };

/** A saved remark. A resolved one takes a single line. `actions` has edit(), resolve(resolved) and remove(). */
export function remarkCard(remark, actions) {
  const { id, text, resolved } = remark;
  const head = h(
    "div",
    { class: "remark-head" },
    heading(remark),
    resolved && h("span", { class: "tag good" }, t("remarks.resolved")),
    h("span", { class: "grow clip muted", title: resolved && text }, resolved && text),
    !resolved && button("edit", t("remarks.edit"), actions.edit),
    button("resolve", t(resolved ? "remarks.reopen" : "remarks.resolve"), () => actions.resolve(!resolved)),
    button("delete", t("remarks.delete"), actions.remove),
  );
  const body = !resolved && h("p", { class: "remark-text" }, text);
  return h("div", { key: id, class: ["remark", resolved && "resolved"] }, head, body);
}

/** `actions` has type(text), save(), cancel(), stretch(step), and mounted, entered and left, which take the textarea. */
export function remarkEditor(draft, actions) {
  const onkeydown = (event) => {
    if (event.isComposing) return event.stopPropagation(); // these keys then belong to the input method
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) actions.save();
    else if (event.key === "Escape") actions.cancel();
    else if (event.altKey && event.key in RANGE_STEPS && !draft.isEdit) actions.stretch(RANGE_STEPS[event.key]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const area = h("textarea", {
    rows: 3,
    placeholder: t("remarks.placeholder"),
    "aria-label": `${t("remarks.yours")}, ${linesOf(draft)}`,
    oninput: (event) => actions.type(event.currentTarget.value),
    onfocus: (event) => actions.entered(event.currentTarget),
    onblur: (event) => actions.left(event.currentTarget),
    mount: (element) => {
      element.value = draft.text;
      actions.mounted(element);
    },
  });
  return h(
    "div",
    { key: draft.key, class: "remark editing", "data-draft": draft.key, onkeydown },
    h("div", { class: "remark-head" }, heading(draft)),
    area,
    h(
      "div",
      { class: "remark-head" },
      h("small", { class: "grow muted" }, !draft.isEdit && t("remarks.range_help")),
      h("button", { class: "button small", onclick: actions.cancel }, t("common.cancel")),
      h("button", { class: "button small primary", onclick: actions.save }, t("common.save"), h("kbd", "Ctrl-Enter")),
    ),
  );
}

function heading(place) {
  const hasDrifted = place.state && place.state !== "current";
  return [
    h("span", { class: "muted" }, t("remarks.yours"), place.state !== "gone" && ` · ${linesOf(place)}`),
    hasDrifted && h("span", { class: "tag warn" }, t(`remarks.state.${place.state}`)),
  ];
}

function linesOf({ side, line, end_line: end }) {
  const lines = t(end > line ? "remarks.lines" : "remarks.line", { line: String(line), end: String(end) });
  return side === "old" ? t("remarks.removed", { lines }) : lines;
}

function button(key, label, onclick) {
  return h("button", { key, class: "link", onclick }, label);
}
