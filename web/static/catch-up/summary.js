// What happened since the reader last looked, or else in the turns that pass the timeline's filters. Kept live.

import { get, latest, post } from "../core/api.js";
import { copyText, toast, toastError } from "../core/dialog.js";
import { batched } from "../core/dom.js";
import { chosenFilters } from "../core/filters.js";
import { t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { isTracked, onLive, status } from "../core/live.js";
import { signal } from "../core/signal.js";
import { FILTER_FIELDS, recall, remember, state, subscribe } from "../core/state.js";
import { forgetCards, loadCards } from "./cards.js";

const { openTour } = lazy(() => import("./diff.js"));

/** `{data, filtered, error}`: the answer of /api/catch_up/count, and whether it covers other turns than the new ones. */
export const summary = signal({});

const newest = latest();
let underWay = 0;

/** Begin to load it, and follow the server from then on. */
export function followSummary() {
  // The cards are slow to work out: requests must not pile up, nor follow each call or each turn that a scan brings.
  const loadWhenFree = () => (underWay ? soon() : loadSummary());
  const [soon, later] = [batched(loadWhenFree, 600), batched(loadWhenFree, 5000)];
  const refresh = (isBusy) => ((isBusy || status.value.scan) && summary.value.data?.turns ? later() : soon());
  onLive("turn", (event) => refresh(!event.is_completed));
  onLive("map", () => refresh(true));
  for (const name of ["removed", "resync", "sessions", "catch_up"]) onLive(name, () => refresh(false));
  addEventListener("focus", soon); // the reader may have committed or merged in a terminal
  subscribe(["project"], () => {
    summary.set({});
    forgetCards();
    loadSummary();
  });
  subscribe(FILTER_FIELDS, loadSummary);
  subscribe(["review_branch", "review_session"], () => state.review_branch || state.review_session || soon()); // viewed marks
  loadSummary();
}

/** Ask for it now. */
export async function loadSummary() {
  if (!isTracked()) return;
  const filtered = isFiltered();
  const asked = get("/api/catch_up/count", parameters());
  underWay++;
  Promise.allSettled([asked, !filtered && loadCards()]).then(() => underWay--);
  try {
    summary.set({ data: await newest(asked), filtered });
  } catch (error) {
    summary.set({ ...summary.value, error });
  }
}

/** Mark as seen what `shown` covers, and nothing that has come in since. */
export function markSeen(shown) {
  const send = (body) => post("/api/catch_up/seen", body).then(() => void loadSummary());
  const action = { label: t("common.undo"), run: () => send({ undo: true }).catch(toastError) };
  remember("walk", null);
  return send({ serial: shown.serial }).then(() => toast(t("catch_up.marked"), { action }), toastError);
}

/** Open the diffs of the summary's turns, oldest first, or where the same walk was left. */
export async function stepThroughDiffs() {
  const { data } = summary.value;
  const filters = JSON.stringify(parameters());
  const finish = data && !isFiltered() ? { label: () => t("catch_up.mark_seen"), run: () => markSeen(data) } : null;
  try {
    const { turns, flagged } = await get("/api/catch_up/walk", parameters());
    if (turns.length === 0) return toast(t("catch_up.no_diffs"));
    const left = recall("walk", {});
    const place = left.filters === filters && turns.includes(left.turn) ? left : {};
    const onMove = (now) => remember("walk", now && { ...now, filters });
    openTour(turns, { turn: place.turn, path: place.path, flagged, finish, onMove });
  } catch (error) {
    toastError(error);
  }
}

/** Copy the report of the summary's turns. */
export function copyReport() {
  return get("/api/catch_up/report", parameters()).then(({ markdown }) => copyText(markdown), toastError);
}

/** Before the first look every turn is new, and saying so on each would be noise. */
export function hasLooked() {
  return Boolean(summary.value.data?.last_looked);
}

function isFiltered() {
  return Object.keys(chosenFilters()).some((name) => name !== "new");
}

/** Those of the list. Without any, the server takes the new turns. */
function parameters() {
  return isFiltered() ? { ...chosenFilters(), visible: true } : {};
}
