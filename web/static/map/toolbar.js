// The architecture view's buttons: Routes and tables, History, Export and Revise.

import { openMenu, toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { errorText, t } from "../core/i18n.js";
import { state } from "../core/state.js";
import { cancelRevision, modelState } from "../models/analysis-status.js";
import { systemButton } from "../system/button.js";
import { savePicture } from "./export.js";
import { openHistory } from "./history.js";
import { revise, revising } from "./source.js";

/**
 * @param {?object} data  the answer of /api/map, once there is one
 * @param {() => import("./scene.js").Scene} scene  what stands out at the moment
 */
export function buttons(data, scene) {
  const empty = !data?.architecture.components.length;
  const busy = revising.value.has(state.project) || Boolean(data?.architecture_job.busy);
  const title = t(modelState() === "none" ? "map.revise_hint" : "map.revise_with_model_hint");
  const button = (props, ...label) => h("button", { class: "button quiet", disabled: empty, ...props }, label);
  return [
    !empty && systemButton(`${data.architecture.revision}-${data.coverage.total}`),
    button({ onclick: openHistory }, t("map.history")),
    button({ onclick: (event) => offerExports(event, data, scene), "aria-haspopup": "menu" }, t("map.export")),
    button(
      { onclick: askToRevise, class: "button quiet map-revise", disabled: empty || busy, title },
      busy && h("span", { class: "spinner" }),
      t(busy ? "map.revising" : "map.revise"),
    ),
    busy && modelState() === "revising" && cancelRevision("button"),
  ];
}

/** Why a revision had to do without the model. */
export function modelFailure(error) {
  return t("map.model_failed", { cause: errorText(error) });
}

function offerExports(event, data, scene) {
  const item = (format) => ({
    label: t(`map.export.${format}`),
    detail: t(`map.export.${format}_hint`),
    run: () => savePicture(format, data, scene()).catch(toastError),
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
