// Form fields bound to a setting by name. Each saves itself when it changes, and shows the server's complaint.

import { toast, toastError } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { saveSettings, settings } from "./settings.js";

/** One of `choices`, which maps each value to its label. */
export function choiceField(name, label, help, choices) {
  const option = ([value, text]) => h("option", { value, selected: value === settings.value[name] }, text);
  const onchange = (event) => saveField(name, event.currentTarget, event.currentTarget.value);
  return field(label, help, h("select", { name, onchange }, Object.entries(choices).map(option)));
}

/** A number. `limits` holds the input's min, max and step. */
export function numberField(name, label, help, limits) {
  const onchange = ({ currentTarget: input }) => saveField(name, input, input.valueAsNumber);
  return field(label, help, h("input", { type: "number", name, value: settings.value[name], onchange, ...limits }));
}

/** A line of text. */
export function textField(name, label, help, placeholder) {
  const onchange = ({ currentTarget: input }) => saveField(name, input, input.value.trim());
  return field(label, help, h("input", { type: "text", name, value: settings.value[name], placeholder, onchange }));
}

/** On or off. */
export function switchField(name, label, help) {
  const onchange = ({ currentTarget: box }) => saveField(name, box, box.checked);
  return checkField(label, help, { name, checked: settings.value[name], onchange });
}

/** A labelled checkbox with a line of help. `props` go to the box. */
export function checkField(label, help, props) {
  const box = h("input", { type: "checkbox", ...props });
  return h("label", { class: "field" }, h("span", { class: "row" }, box, h("strong", label)), help && h("small", help));
}

/** A list of text, one item a line. */
export function listField(name, label, help, placeholder) {
  const itemsOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
  const onchange = ({ currentTarget: area }) => saveField(name, area, itemsOf(area.value));
  const props = { name, class: "mono", rows: 3, spellcheck: "false", placeholder, onchange };
  return field(label, help, h("textarea", props, settings.value[name]?.join("\n")));
}

/** A labelled control with a line of help. */
export function field(label, help, control) {
  return h("label", { class: "field" }, h("strong", label), control, help && h("small", help));
}

/** Save the `value` read from `control`, and mark the control if the server refuses it. */
async function saveField(name, control, value) {
  try {
    await saveSettings({ [name]: value });
    control.setCustomValidity("");
    toast(t("common.saved"));
  } catch (error) {
    control.setCustomValidity(error.message);
    toastError(error);
  }
}
