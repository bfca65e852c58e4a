// Guides and code, kept for a few seconds in this page's memory and nowhere else.

import { apiUrl, get } from "./api.js";
import { onLive } from "./live.js";

const MOST_ENTRIES = 64;
const LIFETIME_MILLISECONDS = 10_000;

const entries = new Map(); // by URL, least recently used first

// Files may have changed, or who wrote their lines.
for (const name of ["map", "resync"]) onLive(name, () => entries.clear());
onLive("turn", (event) => event.files.length > 0 && entries.clear());

/** As get(), but callers share a request that is under way, and its answer for ten seconds. Errors are not kept. */
export function cachedGet(path, parameters) {
  const url = apiUrl(path, parameters);
  const answer = entries.get(url) ?? begin(url, get(path, parameters));
  entries.delete(url);
  entries.set(url, answer);
  if (entries.size > MOST_ENTRIES) entries.delete(entries.keys().next().value);
  return answer;
}

function begin(url, answer) {
  const drop = () => entries.get(url) === answer && entries.delete(url);
  answer.then(() => setTimeout(drop, LIFETIME_MILLISECONDS), drop);
  return answer;
}
