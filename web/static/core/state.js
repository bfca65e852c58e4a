// Where the reader is. It lives in the URL, so Back and bookmarks work.

const FILTERS = [
  ...["new", "changed", "findings", "dismissed"],
  ...["mark", "agent", "component", "file", "path", "q", "since", "until"],
];

/** The fields that hold the timeline's filters. Each is "only_" and a parameter of /api/events. */
export const FILTER_FIELDS = FILTERS.map((name) => `only_${name}`);

/** The review: its branch or its session, and the file being read. */
const REVIEW_FIELDS = ["review_branch", "review_session", "review_file"];

/** The map: what is selected on it, the level that is open, and the earlier revision on show. */
const MAP_FIELDS = ["turn", "branch", "trace", "component", "inside", "revision"];

const FIELDS = ["project", "view", ...MAP_FIELDS, "file", "line", ...REVIEW_FIELDS, ...FILTER_FIELDS];
const subscribers = new Set();

/**
 * Each field is a string or null. Read it freely; change it with navigate().
 * @type {Record<string, ?string>}
 */
export const state = fromUrl();

addEventListener("popstate", () => become(fromUrl()));

/** The address of the page with these fields and no others. */
export function addressOf(place) {
  return `?${new URLSearchParams(FIELDS.filter((name) => place[name]).map((name) => [name, place[name]]))}`;
}

/**
 * Apply these changes. Null clears a field; another project clears the selection and the filters.
 * With `replace`, Back skips the place being left.
 */
export function navigate(changes, { replace = false } = {}) {
  const leaving = state.project && changes.project && changes.project !== state.project;
  const address = addressOf({ ...(leaving ? { view: state.view } : state), ...changes });
  if (address === addressOf(state)) return;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  become(fromUrl());
}

/**
 * Call `listener(state)` after any of these fields has changed. Returns a function that stops it.
 * @param {string[]} fields
 */
export function subscribe(fields, listener) {
  const subscriber = { fields, listener };
  subscribers.add(subscriber);
  return () => subscribers.delete(subscriber);
}

/** Call `start()` once, as soon as any of these fields has a value. */
export function onceSet(fields, start) {
  const check = () => {
    if (!fields.some((name) => state[name])) return;
    stop();
    start();
  };
  const stop = subscribe(fields, check);
  check();
}

/** What remember() kept in this browser for the project (null: for all projects), or else `fallback`. */
export function recall(name, fallback, project = state.project) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name, project))) ?? fallback;
  } catch {
    return fallback; // storage is switched off, or holds something else
  }
}

/** Keep a small JSON value, never source code, in this browser. */
export function remember(name, value, project = state.project) {
  try {
    localStorage.setItem(storageKey(name, project), JSON.stringify(value));
  } catch (error) {
    console.warn(`Cannot remember ${name}: ${error.message}`);
  }
}

/** Drop all that remember() kept for a project. */
export function forgetRemembered(project) {
  try {
    for (const key of Object.keys(localStorage)) if (key.endsWith(`:${project}`)) localStorage.removeItem(key);
  } catch (error) {
    console.warn(`Cannot forget ${project}: ${error.message}`);
  }
}

function storageKey(name, project) {
  return `topocode:${name}:${project ?? ""}`;
}

function fromUrl() {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(FIELDS.map((name) => [name, query.get(name) || null]));
}

function become(next) {
  const changed = FIELDS.filter((name) => state[name] !== next[name]);
  Object.assign(state, next);
  for (const { fields, listener } of [...subscribers]) {
    if (fields.some((name) => changed.includes(name))) listener(state);
  }
}
