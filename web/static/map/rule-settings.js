// The rules about imports, in the Settings dialog.

import { toastError } from "../core/dialog.js";
import { fold, h, render } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { projectName } from "../core/names.js";
import { state } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { importLine, shortList } from "./pieces.js";
import { changeRule, loadRules, rules } from "./rules.js";

/** Its section. */
export function ruleSettings() {
  if (!state.project) return h("p", { class: "muted" }, t("review.no_project"));
  return h("div", { class: "rule-settings", mount: follow }, loadingState());
}

function follow(element) {
  const draw = ({ error }) => render(element, error ? errorState(error, loadRules) : fields());
  const stop = rules.subscribe((now) => (element.isConnected ? draw(now) : stop()));
  loadRules();
}

function fields() {
  const field = (name, placeholder) =>
    h("label", { class: "grow" }, t(`application.rules.${name}`), h("input", { name, placeholder, required: true }));
  return [
    h("p", { class: "muted" }, t("application.rules.help", { project: projectName(state.project) })),
    h("ul", rules.value.rules.map((rule, index) => ruleRow(rule, rules.value.standing[index]))),
    h(
      "form",
      { key: "new", onsubmit: add },
      field("from", "src/api/"),
      field("to", "src/db/"),
      h("button", { class: "button" }, t("application.rules.add")),
    ),
  ];
}

function add(event) {
  event.preventDefault();
  const form = event.currentTarget;
  const rule = { from: form.elements.from.value.trim(), to: form.elements.to.value.trim() };
  changeRule(rule, true).then(() => form.reset(), toastError);
}

function ruleRow(rule, { breaches, total, unmatched }) {
  const pattern = (lines) => h("code", lines.replaceAll("\n", ", "));
  const remove = { class: "button small", onclick: () => changeRule(rule, false).catch(toastError) };
  return h(
    "li",
    { key: `${rule.from} ${rule.to}` },
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, pattern(rule.from), ` ${t("application.rules.to")} `, pattern(rule.to)),
      h("button", remove, t("application.rules.remove")),
    ),
    unmatched.map((lines) => h("p", { class: "warn small" }, t("application.rules.unmatched", { pattern: lines }))),
    total > 0 &&
      fold({ class: "small" }, t("application.rules.breaches", { count: total }), () => shortList(breaches, importLine)),
  );
}
