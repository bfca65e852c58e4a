// The architecture view's buttons: Lists, History, Export and Revise.

import { apiUrl } from "../core/api.js";
import { openMenu, toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { errorText, t } from "../core/i18n.js";
import { state } from "../core/state.js";
import { modelState } from "../models/analysis-status.js";
import { systemButton } from "../system/button.js";
import { openHistory } from "./history.js";
import { revise, revising } from "./source.js";

/** @param {?object} data  the answer of /api/map, once there is one */
export function buttons(data) {
  const empty = !data?.architecture.components.length;
  const busy = revising.value.has(state.project) || Boolean(data?.architecture_job.busy);
  const title = t(modelState() === "none" ? "map.revise_hint" : "map.revise_with_model_hint");
  const button = (props, ...label) => h("button", { class: "button", disabled: empty, ...props }, label);
  return [
    !empty && systemButton(`${data.architecture.revision}-${data.coverage.total}`),
    button({ onclick: openHistory }, t("map.history")),
    button({ onclick: offerExports, "aria-haspopup": "menu" }, t("map.export")),
    button(
      { onclick: askToRevise, class: "button primary map-revise", disabled: empty || busy, title },
      busy && h("span", { class: "spinner" }),
      t(busy ? "map.revising" : "map.revise"),
    ),
  ];
}

/** Why a revision had to do without the model. */
export function modelFailure(error) {
  return t("map.model_failed", { cause: errorText(error) });
}

function offerExports(event) {
  const item = (format) => ({
    label: t(`map.export.${format}`),
    detail: t(`map.export.${format}_hint`),
    run: () => h("a", { href: apiUrl("/api/map/export", { format, inside: state.inside }), download: true }).click(),
  });
  openMenu(event.currentTarget, [item("svg"), item("mermaid")]);
}

async function askToRevise({ currentTarget: button }) {
  try {
    const { model_error: failure } = await revise();
    if (failure) toast(modelFailure(failure), { kind: "error" });
    else toast(t("map.revised"));
  } catch (error) {
    if (error.status === 409) toast(t("map.revise_conflict"));
    else toastError(error);
  }
  if (document.activeElement === document.body) button.focus(); // being disabled took the focus from it
}
