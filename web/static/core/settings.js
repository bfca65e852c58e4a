// The user's settings, as the server keeps them.

import { get, post } from "./api.js";
import { toastError } from "./dialog.js";
import { browserLanguage, language } from "./i18n.js";
import { signal } from "./signal.js";

/** Maps each setting's name to its value. */
export const settings = signal({});

settings.subscribe(({ language: chosen }) => language.set(chosen === "auto" ? browserLanguage() : chosen));

/** Read them again. */
export async function loadSettings() {
  const values = await get("/api/settings");
  if (JSON.stringify(values) !== JSON.stringify(settings.value)) settings.set(values);
}

/** Change all of these or none. Rejects with an ApiError that names the bad value. */
export async function saveSettings(changes) {
  settings.set(await post("/api/settings", changes));
}

/** Go from English to Chinese or back, and save the choice. */
export function switchLanguage() {
  language.set(language.value === "zh" ? "en" : "zh");
  saveSettings({ language: language.value }).catch(toastError);
}

/** Set it to {name} to have the Settings dialog show that general setting. */
export const askedSetting = signal(null);
