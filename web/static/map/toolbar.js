// The architecture view's buttons: Routes and tables, and a menu with History, Export and Revise.

import { openMenu, toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { errorText, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { state } from "../core/state.js";
import { cancelRevision, modelState } from "../models/analysis-status.js";
import { systemButton } from "../system/button.js";
import { savePicture } from "./export.js";
import { revise, revising } from "./source.js";

const { openHistory } = lazy(() => import("./history.js"));

/**
 * @param {?object} data  the answer of /api/map, once there is one
 * @param {() => import("./scene.js").Scene} scene  what stands out at the moment
 */
export function buttons(data, scene) {
  if (!data?.architecture.components.length) return null;
  const isRevising = revising.value.has(state.project) || Boolean(data.architecture_job.busy);
  const onclick = (event) => openMenu(event.currentTarget, menuItems(data, scene, isRevising));
  return [
    isRevising && h("span", { class: "map-revising row muted", role: "status" }, h("span", { class: "spinner" }), t("map.revising")),
    isRevising && modelState() === "revising" && cancelRevision("button"),
    systemButton(`${data.architecture.revision}-${data.coverage.total}`),
    h("button", { key: "more", class: "map-menu button quiet", "aria-haspopup": "menu", onclick }, t("filter.more"), h("span", { class: "caret down" })),
  ];
}

/** Why a revision had to do without the model. */
export function modelFailure(error) {
  return t("map.model_failed", { cause: errorText(error) });
}

function menuItems(data, scene, isRevising) {
  const exportAs = (format) => ({
    label: t(`map.export.${format}`),
    detail: t(`map.export.${format}_hint`),
    run: () => savePicture(format, data, scene()).catch(toastError),
  });
  const hint = t(modelState() === "none" ? "map.revise_hint" : "map.revise_with_model_hint");
  return [
    { label: t("map.history"), run: openHistory },
    exportAs("svg"),
    exportAs("mermaid"),
    !isRevising && { label: t("map.revise"), detail: hint, run: askToRevise },
  ];
}

async function askToRevise() {
  try {
    const { model_error: failure } = await revise();
    if (failure) toast(modelFailure(failure), { kind: "error" });
    else toast(t("map.revised"));
  } catch (error) {
    if (error.status === 409) toast(t("map.revise_conflict"));
    else toastError(error);
  }
}
