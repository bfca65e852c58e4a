// What the architecture view shows, kept in step with the URL and the server.

import { get, latest, post } from "../core/api.js";
import { batched } from "../core/dom.js";
import { isTracked, onLive } from "../core/live.js";
import { signal } from "../core/signal.js";
import { navigate, state, subscribe } from "../core/state.js";

const BUSY_POLL_MILLISECONDS = 1000;
const REVISE_TIMEOUT_MILLISECONDS = 600_000; // a model may be naming the components
const RECENT_TURNS = 5;

/** The small parts that the reader asked to have drawn. */
export const unfolded = signal([]);

/** The answer of /api/map for the level that is open. Its `whole` is the architecture of the top level. */
export const map = resource(["project", "inside", "revision"], async () => {
  const ask = (more) => get("/api/map", { ...level(), wait: 0, ...more });
  const [shown, top] = await Promise.all([ask(), state.inside && ask({ inside: null, show: null })]);
  return { ...shown, whole: (top ?? shown).architecture };
});

/** The selected turn's event, or else the selected branch's change. Both have `files` and `impact`. */
export const turn = resource(["project", "turn", "branch"], () => {
  if (state.turn) return get("/api/event", { event_id: state.turn });
  return state.branch && get("/api/change", { branch: state.branch });
});

/** The path from the selected route. A turn or branch that is selected after it takes its place. */
export const trace = resource(["project", "trace"], () => state.trace && get("/api/trace", { name: state.trace }));

/** The parameters that say which picture is on show. */
export function level() {
  return { inside: state.inside, revision: state.revision, show: wanted().join(",") || null, ...compared() };
}

/** Names the selected turn or branch, if one of its sides may have something that today's picture lacks. */
function compared() {
  const { files, impact } = (!state.inside && !state.revision && turn.value.data) || {};
  const lists = [impact?.system, impact?.imports_removed, impact?.dependencies_added];
  if (!lists.some((list) => list?.length > 0) && !files?.some(({ status }) => status !== "modified")) return null;
  return state.turn ? { event_id: state.turn } : { branch: state.branch };
}

/** The components that must have a box, however small: the selected one, and the ends of a new dependency. */
function wanted() {
  const added = (!state.inside && turn.value.data?.impact?.dependencies_added) || [];
  const ids = [state.component, ...unfolded.value, ...added.flatMap(({ from, to }) => [from, to])];
  return [...new Set(ids.filter(Boolean))];
}

/** Asks for the picture again when other small parts are wanted than it has. */
function followWanted() {
  let asked = wanted();
  const check = () => {
    const [{ data }, now] = [map.value, wanted()];
    if (!data) return;
    const gathered = Object.values(data.layout.members).flat();
    const isMissing = now.some((id) => gathered.includes(id) && !asked.includes(id));
    const isSpare = data.shown.some((id) => !now.includes(id) && asked.includes(id));
    asked = now;
    if (isMissing || isSpare) map.reload();
  };
  subscribe(["project", "inside", "revision"], () => unfolded.set([]));
  subscribe(["component"], check);
  for (const each of [turn, unfolded, map]) each.subscribe(check);
}

/** Asks for the picture again when it needs the sides of a turn or branch, or has those of another. */
function followSides() {
  let hadSides = false;
  turn.subscribe(() => {
    const hasSides = Boolean(compared());
    if (hasSides || hadSides) map.reload();
    hadSides = hasSides;
  });
}

/** The latest turns in the selected component or, for a part, in the component that holds it. */
export const recentTurns = resource(["project", "inside", "component"], async () => {
  if (!state.component || state.component.includes(":")) return null; // a colon marks what is no component
  const component = state.inside?.split("/")[0] ?? state.component;
  return (await get("/api/events", { component, limit: state.inside ? 100 : RECENT_TURNS })).events;
});

/** The projects with a revision request in flight. */
export const revising = signal(new Set());

/** Begin to load, and follow the server from then on. */
export function follow() {
  const pollSoon = batched(map.reload, BUSY_POLL_MILLISECONDS);
  map.subscribe(({ data }) => (data?.scanning || data?.architecture_job.busy) && pollSoon());
  const reloadRecent = batched(recentTurns.reload, 500);
  onLive("map", batched(map.reload, 100));
  onLive("map", batched(() => state.branch && !state.turn && turn.reload(), 500));
  onLive("map", batched(() => state.trace && trace.reload(), 500));
  subscribe(["turn", "branch"], () => (state.turn || state.branch) && state.trace && navigate({ trace: null }, { replace: true }));
  followWanted();
  followSides();
  onLive("turn", (event) => {
    if (event.event_id === state.turn) turn.reload();
    reloadRecent();
  });
  for (const each of [map, turn, trace, recentTurns]) {
    onLive("resync", each.reload);
    each.start();
  }
}

/** The newest of `events` that changed a file of `component`. */
export function turnsIn(component, events) {
  const files = new Set(component.files);
  const touched = state.inside ? events.filter((event) => event.files.some(({ path }) => files.has(path))) : events;
  return touched.slice(0, RECENT_TURNS);
}

/** Group the current project afresh. Resolves to the route's answer, or rejects with an ApiError. */
export async function revise() {
  const { project } = state;
  revising.set(new Set(revising.value).add(project));
  try {
    return await post("/api/architecture/revise", { mode: "full" }, { timeout: REVISE_TIMEOUT_MILLISECONDS });
  } finally {
    revising.set(new Set([...revising.value].filter((other) => other !== project)));
    map.reload();
  }
}

/** A signal of `{data, error}`. It empties when one of `fields` changes; a reload that fails keeps the data. */
function resource(fields, fetch) {
  const current = signal({});
  const newest = latest();
  async function reload() {
    try {
      current.set({ data: await newest(Promise.resolve(isTracked() && fetch())) });
    } catch (error) {
      current.set({ data: error.status === 404 ? null : current.value.data, error });
    }
  }
  function start() {
    subscribe(fields, () => {
      current.set({});
      reload();
    });
    reload();
  }
  return Object.assign(current, { reload, start });
}
