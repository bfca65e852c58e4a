// Forbidden imports: today's breaches, and making a rule from an arrow.

import { get, latest, post } from "../core/api.js";
import { toast, toastError } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { isTracked, onLive } from "../core/live.js";
import { signal } from "../core/signal.js";
import { state, subscribe } from "../core/state.js";
import { map } from "./source.js";

const NONE = { rules: [], standing: [] };

/** The answer of /api/rules for the project on show, or `error` with what it last held. */
export const rules = signal(NONE);

/** The imports that break a rule today: `[{from, to, line}]`. */
export const breaches = signal([]);

rules.subscribe(({ standing }) => breaches.set(standing.flatMap((each) => each.breaches)));

const newest = latest();

/** Keep them loaded. */
export function followRules() {
  onLive("resync", loadRules);
  onLive("map", batched(() => rules.value.rules.length > 0 && loadRules(), 100));
  subscribe(["project"], () => rules.set(NONE));
  loadRules();
}

/** Ask for them now. */
export async function loadRules() {
  try {
    if (isTracked()) rules.set(await newest(get("/api/rules")));
  } catch (error) {
    rules.set({ ...rules.value, error });
  }
}

/** "Forbid this" for the arrow between two components, or "Allow again". */
export function forbidButton(source, target) {
  const { whole, architecture } = map.value.data;
  if (!source?.files?.length || !target?.files?.length) return null;
  const patternFor = (part) => patternOf(part, [...whole.components, ...architecture.components]);
  const rule = { from: patternFor(source), to: patternFor(target) };
  const exists = rules.value.rules.some((other) => isSame(other, rule));
  const isBroken = breaches.value.some(({ from, to }) => source.files.includes(from) && target.files.includes(to));
  const onclick = () => changeRule(rule, !exists).catch(toastError);
  return [
    isBroken && h("span", { class: "tag bad" }, t("application.rules.forbidden")),
    h("button", { class: "button small", onclick }, t(exists ? "application.rules.allow" : "application.rules.forbid")),
  ];
}

/** A component's folder or, where others share that, its own entries in it. */
function patternOf({ files }, components) {
  const exactly = (path) => `/${path.replace(/[[\]*?\\]/g, "\\$&")}`;
  const folderOf = (path) => path.replace(/[^/]*\/?$/, "");
  let folder = folderOf(files[0]);
  while (!files.every((path) => path.startsWith(folder))) folder = folderOf(folder);
  const own = new Set(files);
  const others = components
    .filter(({ layer }) => layer !== "alongside")
    .flatMap((other) => other.files.filter((path) => path.startsWith(folder) && !own.has(path)));
  if (folder && others.length === 0) return exactly(folder);
  const line = (path) => {
    const entry = folder + path.slice(folder.length).replace(/\/.*/, "/");
    if (entry !== path) return exactly(others.some((other) => other.startsWith(entry)) ? path : entry);
    const ending = path.match(/\.\w+$/)?.[0];
    const isShared = others.some((other) => folderOf(other) === folder && other.endsWith(ending));
    return ending && files.length > 1 && !isShared ? `${exactly(folder)}*${ending}` : exactly(path);
  };
  return [...new Set(files.map(line))].join("\n");
}

function isSame(one, other) {
  return one.from === other.from && one.to === other.to;
}

/** Add or remove one. The list is read again first, so that a rule made in another tab is not lost. */
export async function changeRule(rule, isWanted, project = state.project) {
  const rest = (await get("/api/rules", { project })).rules.filter((other) => !isSame(other, rule));
  const answer = await post("/api/rules", { project, rules: isWanted ? [...rest, rule] : rest });
  if (project === state.project) rules.set(answer);
  const action = { label: t("common.undo"), run: () => changeRule(rule, !isWanted, project).catch(toastError) };
  toast(t(isWanted ? "application.rules.added" : "application.rules.removed"), { action });
}
