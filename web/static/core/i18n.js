// Words, numbers and times in the reader's language and time zone.

import { I18N } from "../i18n/index.js";
import { signal } from "./signal.js";

const DAY_MILLISECONDS = 86_400_000;
const formats = new Map();

/** "en" or "zh". Every view subscribes to it and redraws. It follows the `language` setting (see settings.js). */
export const language = signal(browserLanguage());

/** The language that the setting "auto" stands for. */
export function browserLanguage() {
  return navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";
}

/** The string for `key` with its {placeholders} filled. An entry `{one, other}` is chosen by `values.count`. */
export function t(key, values = {}) {
  return tNodes(key, values).join("");
}

/** As t(), but values may be elements; the result is a list of children for h(). */
export function tNodes(key, values = {}) {
  const entry = I18N[language.value][key];
  if (entry === undefined) {
    console.error(`No string for ${key}`);
    return [key];
  }
  const template = typeof entry === "string" ? entry : entry[values.count === 1 ? "one" : "other"];
  return template.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    return typeof values[part] === "number" ? formatNumber(values[part]) : values[part];
  });
}

/** As t(), for a value from the server that this page may not know: it is then shown as `fallback`. */
export function tOr(key, fallback, values = {}) {
  return key in I18N[language.value] ? t(key, values) : fallback;
}

/** One of the server's errors, led by a sentence in the reader's language. */
export function errorText({ code, message }) {
  return tOr(`error.${code}`, t("error.other", { message }), { message });
}

/** As errorText(), for one of the server's problems. */
export function problemText({ code, message }) {
  return tOr(`problem.${code}`, t("problem.other", { message }), { message });
}

/** "12,345". `options` are those of Intl.NumberFormat. */
export function formatNumber(number, options = {}) {
  return format(Intl.NumberFormat, options).format(number);
}

/** "14:02" */
export function formatClock(time) {
  return format(Intl.DateTimeFormat, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }).format(new Date(time));
}

/** "today 14:02", "yesterday 09:30" or "3 Mar 14:02", with the year when it is not this one. */
export function formatTime(time) {
  const [date, now] = [new Date(time), new Date()];
  const days = Math.round((midnight(now) - midnight(date)) / DAY_MILLISECONDS);
  if (days === 0) return t("common.today", { time: formatClock(time) });
  if (days === 1) return t("common.yesterday", { time: formatClock(time) });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return `${format(Intl.DateTimeFormat, { year, month: "short", day: "numeric" }).format(date)} ${formatClock(time)}`;
}

/** "3 Mar 2026", from "2026-03-03". */
export function formatDay(day) {
  return format(Intl.DateTimeFormat, { dateStyle: "medium", timeZone: "UTC" }).format(new Date(day));
}

/** "2026-01-31" */
export function localDay(time) {
  const date = new Date(time);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The whole date, time and zone, for a tooltip. */
export function formatFullTime(time) {
  return format(Intl.DateTimeFormat, { dateStyle: "full", timeStyle: "long" }).format(new Date(time));
}

function midnight(date) {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate());
}

/** Making a formatter costs far more than using one. */
function format(Kind, options) {
  const key = `${language.value} ${JSON.stringify(options)}`;
  if (!formats.has(key)) {
    const regional = navigator.languages.find((tag) => new RegExp(`^${language.value}-[A-Z]{2}$`).test(tag));
    formats.set(key, new Kind(regional ?? language.value, options));
  }
  return formats.get(key);
}
