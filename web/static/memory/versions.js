// The earlier texts of one note, each of which can be read and restored.

import { get } from "../core/api.js";
import { toast } from "../core/dialog.js";
import { fold, h } from "../core/dom.js";
import { formatFullTime, formatTime, t } from "../core/i18n.js";
import { errorState, loadingState } from "../core/states.js";
import { PATIENT } from "./requests.js";

/** `reader.note` is the answer of /api/memory/versions. */
export function versionsPage(reader) {
  const { drawer, place } = reader;
  const { versions, current } = reader.note;
  const texts = (place.texts ??= new Map()); // by version: the text, an error, or null while it loads
  const load = async (version) => {
    texts.set(version, null);
    const asked = get("/api/memory/version", { scope: place.scope, note: place.path, version }, PATIENT);
    texts.set(version, await asked.then(({ text }) => text).catch((error) => error));
    drawer.redraw();
  };
  const restore = async (version) => {
    if (!(await drawer.change("restore", { scope: place.scope, note: place.path, version }))) return;
    toast(t("memory.restored"));
    if (reader.place === place) reader.back();
  };
  const body = (version) => {
    if (!texts.has(version)) load(version);
    const text = texts.get(version);
    if (text === null) return loadingState();
    if (text instanceof Error) return errorState(text, () => load(version));
    return [
      h("pre", text),
      version !== current &&
        h("button", { class: "button small", onclick: () => restore(version) }, t("memory.restore")),
    ];
  };
  const row = ({ id, origin, kept_at: time, version }, index) => {
    const summary = [
      h("time", { title: formatFullTime(time) }, formatTime(time)),
      h("span", { class: "grow muted" }, t(`memory.origin.${origin}`)),
      index === 0 && version === current && h("span", { class: "tag" }, t("memory.current")),
    ];
    return fold({ key: id, open: index === (current && versions.length > 1 ? 1 : 0) }, summary, () => body(version));
  };
  return h("div", { class: "memory-versions" }, versions.map(row));
}
