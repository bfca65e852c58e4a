// Raising a kind of mark and silencing a kind of finding, for the project on show.

import { get, post } from "../core/api.js";
import { toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { projectName } from "../core/names.js";
import { state } from "../core/state.js";
import { loaded } from "../core/states.js";
import { markWords, titleOf } from "./kinds.js";

/** Make marks of this kind findings, or marks again. */
export function raiseMark(kind, raised) {
  return postWithUndo("/api/marks/raise", { kind }, "raised", raised, t(raised ? "review.raised" : "review.lowered"));
}

/** Hide the findings of this kind. */
export function silenceFinding(kind) {
  return postWithUndo("/api/findings/silence", { kind }, "silenced", true, t("review.silenced"));
}

/** Set the route's `flag` to `value`, then show `message` with a button that sets it back. */
export function postWithUndo(route, body, flag, value, message) {
  const { project } = state; // the reader may go to another one before undoing
  const send = (to) => post(route, { project, ...body, [flag]: to });
  const action = { label: t("common.undo"), run: () => send(!value).catch(toastError) };
  return send(value).then(() => toast(message, { action }), toastError);
}

/** The section of the Settings dialog. */
export function kindSettings() {
  if (!state.project) return h("p", { class: "muted" }, t("review.no_project"));
  return h("div", { class: "kind-settings" }, loaded("kinds", () => get("/api/findings/kinds"), fields));
}

function fields({ findings, marks }) {
  const finding = ({ kind, silenced }) =>
    checkbox(kind, titleOf({ kind }), !silenced, (on) => post("/api/findings/silence", { kind, silenced: !on }));
  const mark = ({ kind, raised }) => {
    const { label, help } = markWords(kind);
    const text = [label, " ", h("small", { class: "muted" }, help)];
    return checkbox(`mark-${kind}`, text, raised, (on) => post("/api/marks/raise", { kind, raised: on }));
  };
  return [
    h("p", { class: "muted" }, t("review.settings_help", { project: projectName(state.project) })),
    h("fieldset", h("legend", t("review.shown_findings")), findings.map(finding)),
    h("fieldset", h("legend", t("review.raised_marks")), marks.map(mark)),
  ];
}

function checkbox(name, label, checked, save) {
  const onchange = async ({ currentTarget: box }) => {
    try {
      await save(box.checked);
      toast(t("common.saved"));
    } catch (error) {
      box.checked = !box.checked;
      toastError(error);
    }
  };
  return h("label", h("input", { type: "checkbox", name, checked, onchange }), h("span", label));
}
