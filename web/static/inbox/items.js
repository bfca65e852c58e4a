// What needs the reader in all tracked projects, kept live, and where each item leads.

import { NO_REVIEW, reviewPlace } from "../change/open.js";
import { ApiError, get } from "../core/api.js";
import { batched } from "../core/dom.js";
import { onLive, status } from "../core/live.js";
import { signal } from "../core/signal.js";
import { navigate } from "../core/state.js";

const DELAY_MILLISECONDS = { live: 400, scanning: 3000, hidden: 5000, ageing: 600_000 };

/** `{items, working, serial, error}`: the answer of /api/inbox. `items` is missing until the first one. */
export const inbox = signal({});

let isLoading = false;
const [soon, afterScanning, whileHidden] = ["live", "scanning", "hidden"].map((pace) =>
  batched(loadInbox, DELAY_MILLISECONDS[pace]),
);

/** Begin to load it, and follow the server from then on. */
export function followInbox() {
  const refresh = () => (status.value.scan ? afterScanning() : soon());
  for (const name of ["inbox", "turn", "removed", "resync", "sessions", "catch_up", "poll"]) onLive(name, refresh);
  status.subscribe(refresh); // it names the tracked projects
  document.addEventListener("visibilitychange", soon);
  addEventListener("focus", soon); // the reader may have removed a worktree in a terminal
  setInterval(soon, DELAY_MILLISECONDS.ageing);
  loadInbox();
}

/** Ask for it now, or once the request under way is answered. */
export async function loadInbox() {
  if (isLoading) return soon();
  isLoading = true;
  try {
    const answer = await get("/api/inbox", { project: null });
    if (JSON.stringify(answer) !== JSON.stringify(inbox.value)) inbox.set(answer);
    // A hidden tab has no stream, and its slow poll would keep an agent waiting.
    if (document.hidden && (answer.working > 0 || answer.items.some(isWaiting))) whileHidden();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    inbox.set({ ...inbox.value, error });
  } finally {
    isLoading = false;
  }
}

/** Whether an agent can go no further until the reader replies. */
export function isWaiting({ kind }) {
  return kind === "question" || kind === "approval";
}

/** Show an item in its project: the review of finished changes, and otherwise its turn. */
export function goToItem({ project, event_id: turn, has_changes: hasChanges, branch, session_id: session }) {
  navigate({ project, ...(hasChanges ? reviewPlace({ branch, session }) : { ...NO_REVIEW, turn }) });
}
