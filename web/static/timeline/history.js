// What the timeline knows of one project: the sessions and turns loaded so far. It draws nothing.
//
// Unfiltered, the list of sessions leads and each open session pages in its own turns. Under a filter one feed of
// matching turns leads, and is grouped by session. Either way the cost follows what is on show.

import { get, post } from "../core/api.js";
import { batched } from "../core/dom.js";
import { status } from "../core/live.js";
import { signal } from "../core/signal.js";
import { Feed } from "./feed.js";

const SESSIONS_PER_PAGE = 50;
const LARGEST_PAGE = 500;
const RUNNING_MILLISECONDS = 30 * 60_000;
const OPEN_AT_FIRST = { sessions: 4, turns: 6 };

/** The ids of the agents that worked on the current project, most recent first. */
export const agentsSeen = signal([]);

/** @typedef {{session: object, open: boolean, events: object[], feed: ?Feed}} Group */

export class History {
  sessions = null; // by id, most recently active first; null until loaded
  agents = [];
  error = null;
  matches = null; // the feed under a filter
  #feeds = new Map();
  #open = new Map();
  #order = [];
  #shown = SESSIONS_PER_PAGE;
  #next = null; // the `before` of the following page of sessions
  #reached = null; // the selected turn, whose session is loaded however far back it lies
  #loading = Promise.resolve();
  #loadSoon = batched(() => this.loadSessions(), 250);
  #loadLater = batched(() => this.loadSessions(), 3000);
  #searchLater = batched(() => this.matches?.refresh(), 1000);
  #waiting = false;

  constructor(project, changed) {
    Object.assign(this, { project, changed });
  }

  /** Read the sessions again, as far back as they are needed. Calls made while one is under way share the next. */
  loadSessions() {
    if (this.#waiting) return this.#loading;
    this.#waiting = true;
    return this.#enqueue(() => {
      this.#waiting = false;
      return this.#readSessions([], "");
    });
  }

  /** Load the sessions back to the one of this turn. With null, only those on show are kept loaded. */
  reach(event) {
    this.#reached = event;
    return this.#extend();
  }

  /** Read again everything that is on show. */
  refresh() {
    this.#sessionsChanged();
    for (const id of this.#feeds.keys()) if (!this.#open.get(id)) this.#feeds.delete(id);
    for (const feed of this.#allFeeds()) feed.refresh();
  }

  /** Take in a turn from the stream; `event` is null when it was removed. */
  put(id, event) {
    const searched = this.matches?.parameters.q && this.matches;
    for (const feed of this.#allFeeds()) if (feed !== searched) feed.put(id, event);
    if (searched) this.#searchLater();
    if (event && isRunning(event) && !this.#open.has(event.session_id)) this.#open.set(event.session_id, true);
    const session = this.sessions?.get(event?.session_id);
    if (!session || event.occurred_at > session.last_at || event.occurred_at <= session.started_at)
      this.#sessionsChanged();
    else this.#loadLater(); // its counts of new turns and findings may have changed
    this.changed();
  }

  /** Show only turns that pass every one of these {parameters, accepts(event)}. */
  setFilters(filters) {
    const parameters = Object.assign({ project: this.project, visible: true }, ...filters.map((one) => one.parameters));
    const accepts = (event) => filters.every((filter) => filter.accepts(event));
    this.matches = filters.length ? new Feed(parameters, accepts, () => this.#extend()) : null;
    this.matches?.more();
    this.#order = [];
    this.changed();
  }

  /** Resolves once an opened session has its first turns. */
  async setOpen(id, open) {
    this.#open.set(id, open);
    this.changed();
    if (open && !this.matches) await this.#feed(id).settled;
  }

  async setHidden(id, hidden) {
    await post("/api/sessions/hide", { project: this.project, session_id: id, hidden });
    await Promise.all([this.loadSessions(), this.matches?.refresh()]);
  }

  /** A turn that is already loaded. */
  find(id) {
    return this.turns.find((event) => event.event_id === id);
  }

  get turns() {
    return this.#allFeeds().flatMap((feed) => feed.events);
  }

  get hiddenSessions() {
    return [...this.sessions.values()].filter((session) => session.hidden);
  }

  get hasMore() {
    if (this.matches) return Boolean(this.matches.next);
    return Boolean(this.#next) || this.sessions.size - this.hiddenSessions.length > this.#shown;
  }

  /** Show the following page of sessions, or of matching turns. */
  more() {
    if (this.matches) return this.matches.more();
    this.#shown += SESSIONS_PER_PAGE;
    return this.#extend();
  }

  /**
   * What to draw. With `steady`, sessions keep the order they had, so that none jumps away from its reader.
   * @returns {Group[]}
   */
  groups(steady) {
    const matching = this.matches && Map.groupBy(this.matches.events, (event) => event.session_id);
    let ids = [...(matching ?? this.sessions).keys()].filter((id) => this.sessions.get(id)?.hidden === false);
    if (steady) ids = keepOrder(ids, this.#order);
    this.#order = ids;
    return (matching ? ids : ids.slice(0, this.#shown)).map((id) => {
      const open = this.#open.get(id) ?? Boolean(matching);
      const feed = open && !matching ? this.#feed(id) : null;
      return { session: this.sessions.get(id), open, feed, events: matching?.get(id) ?? feed?.events ?? [] };
    });
  }

  /** A scan finds sessions all the time, and asking for each would only slow it down. */
  #sessionsChanged() {
    if (status.value.scan && this.sessions?.size) this.#loadLater();
    else this.#loadSoon();
  }

  #extend() {
    return this.#enqueue(() => this.sessions && this.#readSessions([...this.sessions.values()], this.#next));
  }

  #enqueue(work) {
    this.#loading = this.#loading.then(async () => {
      if (!status.value.projects.includes(this.project)) return;
      try {
        await work();
      } catch (error) {
        this.error = error;
      }
      this.changed();
    });
    return this.#loading;
  }

  /** Add pages to `sessions` until they fill the list and include the session of every turn on show. */
  async #readSessions(sessions, before) {
    const turns = [this.matches?.events.at(-1), this.#reached].filter(Boolean);
    while (before !== null) {
      const filled = sessions.filter(({ hidden }) => !hidden).length >= this.#shown;
      if (filled && turns.every((turn) => turn.sort_key >= before)) break;
      const limit = filled ? LARGEST_PAGE : Math.max(this.#shown - sessions.length, SESSIONS_PER_PAGE);
      const page = await get("/api/sessions", { project: this.project, limit, before });
      [sessions, before] = [[...sessions, ...page.sessions], page.next];
      [this.agents, this.error] = [page.agents, null];
    }
    this.#next = before;
    this.#takeSessions(sessions);
  }

  #feed(id) {
    if (!this.#feeds.has(id)) {
      const feed = new Feed({ project: this.project, session: id }, (event) => event.session_id === id, this.changed);
      this.#feeds.set(id, feed);
      feed.more();
    }
    return this.#feeds.get(id);
  }

  #allFeeds() {
    return [...this.#feeds.values(), this.matches].filter(Boolean);
  }

  #takeSessions(sessions) {
    this.sessions = new Map(sessions.map((session) => [session.session_id, session]));
    let turns = 0;
    for (const session of sessions.filter(({ hidden }) => !hidden).slice(0, OPEN_AT_FIRST.sessions)) {
      if (turns < OPEN_AT_FIRST.turns && !this.#open.has(session.session_id)) this.#open.set(session.session_id, true);
      turns += session.turns;
    }
  }
}

/** The first scan also brings unfinished turns from long ago. */
function isRunning(event) {
  return !event.is_completed && Date.now() - new Date(event.occurred_at) < RUNNING_MILLISECONDS;
}

/** Sort the ids that are also in `before` into its order. New ids keep their positions. */
function keepOrder(ids, before) {
  const [present, known] = [new Set(ids), new Set(before)];
  const old = before.filter((id) => present.has(id)).values();
  return ids.map((id) => (known.has(id) ? old.next().value : id));
}
