// The Settings dialog: one page for each section.

import { briefSettings } from "../brief/settings.js";
import { contextSettings } from "../context/settings.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { status } from "../core/live.js";
import { settings } from "../core/settings.js";
import { ruleSettings } from "../map/rule-settings.js";
import { modelSettings } from "../models/settings.js";
import { kindSettings } from "../review/choices.js";
import { generalSettings } from "./general.js";

/** Its pages: {id, label(), body(panel)}. `body` returns children for render(). */
const SECTIONS = [
  { id: "general", label: () => t("settings.general"), body: generalSettings },
  { id: "findings", label: () => t("review.settings"), body: kindSettings },
  { id: "rules", label: () => t("application.rules.title"), body: ruleSettings },
  { id: "models", label: () => t("models.title"), body: modelSettings },
  { id: "brief", label: () => t("brief.settings"), body: briefSettings },
  { id: "context", label: () => t("context.title"), body: contextSettings },
];

/** Open it at the section with this id, or at the first. */
export function openSettings(sectionId) {
  let current = SECTIONS.find(({ id }) => id === sectionId) ?? SECTIONS[0];

  function sectionButton(section) {
    const onclick = () => {
      current = section;
      dialog.redraw();
    };
    return h("button", { "aria-current": section === current, onclick }, section.label());
  }

  const body = (panel) => [
    h(
      "nav",
      SECTIONS.map(sectionButton),
      h("small", { class: "muted" }, `TopoCode ${status.value?.version ?? ""}`),
    ),
    h("div", { key: current.id, class: "settings-section" }, current.body(panel)),
  ];
  const onClose = settings.subscribe(() => dialog.redraw());
  const dialog = openDialog({ name: "settings", title: () => t("settings.title"), body, onClose });
}

/** Lead to one of the general settings. */
export function showSetting(name) {
  const field = () => document.querySelector(`.settings [name="${name}"]`);
  if (!field()) openSettings("general");
  queueMicrotask(() => field()?.focus()); // after a new dialog has taken the focus
}
