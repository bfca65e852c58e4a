// The map's button for the lists. A project with nothing to list has none.

import { get } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { state } from "../core/state.js";
import { openSystem } from "./dialog.js";
import { listsOf } from "./rows.js";

/** `version` is any value that changes when the project's files may have. */
export function systemButton(version) {
  const fill = async (slot) => {
    const system = await get("/api/system");
    if (listsOf(system).length === 0 && system.unread_languages.length === 0) return;
    const props = { class: "button", title: t("system.open"), onclick: () => openSystem() };
    render(slot, h("button", props, t("system.button")));
  };
  const key = ["system", state.project, language.value, version].join();
  return h("span", { key, class: "system-button", mount: (slot) => fill(slot).catch(toastError) });
}
