// The general section of the Settings dialog.

import { h } from "../core/dom.js";
import { EDITORS } from "../core/editor.js";
import { choiceField, listField } from "../core/fields.js";
import { t } from "../core/i18n.js";
import { openDoctor } from "../projects/doctor.js";
import { notificationField } from "../inbox/notifications.js";
import { readingLevelField } from "./reading-level.js";

/** Its fields. */
export function generalSettings() {
  const languages = { auto: t("settings.language_auto"), en: "English", zh: "中文" };
  const editors = Object.fromEntries(Object.entries(EDITORS).map(([id, { name }]) => [id, name]));
  const check = h("button", { class: "link", onclick: openDoctor }, t("settings.log_folders_check"));
  return [
    choiceField("language", t("settings.language"), "", languages),
    readingLevelField(),
    choiceField("editor", t("settings.editor"), t("settings.editor_help"), {
      ...editors,
      none: t("settings.no_editor"),
    }),
    notificationField(),
    listField("map.exclude", t("settings.exclude"), t("settings.exclude_help"), "examples/\n*.snap"),
    listField("log_folders", t("settings.log_folders"), [t("settings.log_folders_help"), check], "/mnt/c/Users/ada"),
    listField("allowed_hosts", t("settings.hosts"), t("settings.hosts_help"), "devbox.example.com"),
  ];
}
