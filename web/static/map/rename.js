// The user's own name and description for a component.

import { post } from "../core/api.js";
import { openDialog, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { summaryOf } from "./describe.js";

/** Opens the form. Parts inside a component and those of an earlier revision have no `label`, and get no button. */
export function renameButton(component) {
  const onclick = () => openForm(component);
  return component.label && h("button", { class: "button small", onclick }, t("parts.rename"));
}

function openForm(component) {
  const typed = { name: component.label.name, summary: component.label.summary };
  const field = (name, props) => {
    const oninput = (event) => (typed[name] = event.currentTarget.value);
    const input = h("input", { name, type: "text", value: typed[name], oninput, ...props });
    return h("label", { class: "field" }, t(`parts.${name}`), input);
  };
  const body = (panel) => {
    const onsubmit = (event) => {
      event.preventDefault();
      post("/api/architecture/label", { component: component.id, ...typed }).then(panel.close, toastError);
    };
    return h(
      "form",
      { class: "stack", onsubmit },
      field("name", { maxlength: 40, autofocus: true, placeholder: component.label.name ? "" : component.name }),
      field("summary", { maxlength: 240, placeholder: component.label.summary ? "" : summaryOf(component) }),
      h("p", { class: "muted small" }, t("parts.lasts")),
      h("div", { class: "actions" }, h("button", { class: "button primary" }, t("common.save"))),
    );
  };
  openDialog({ name: "narrow", title: () => t("parts.rename_title", { name: component.name }), body });
}
