// The left-hand pane: sessions and their turns, kept live, and the selected turn brought into view.

import { work } from "../catch-up/cards.js";
import { catchUpStrip } from "../catch-up/strip.js";
import { followSummary, hasLooked, stepThroughDiffs, summary } from "../catch-up/summary.js";
import { get, latest } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { batched, fold, h, isShortcut, render } from "../core/dom.js";
import { clearFilters } from "../core/filters.js";
import { language, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { onLive, status } from "../core/live.js";
import { titleOf } from "../core/names.js";
import { FILTER_FIELDS, navigate, state, subscribe } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { inbox } from "../inbox/items.js";
import { waitingCards } from "../inbox/waiting-cards.js";
import { turnCard } from "./card.js";
import { components, filterChips } from "./filter-chips.js";
import { activeFilters } from "./filters.js";
import { agentsSeen, History } from "./history.js";
import { Folds, sessionGroup, sessionOrigin } from "./session.js";

const { openDiff } = lazy(() => import("../catch-up/diff.js"));
const { openDoctor } = lazy(() => import("../projects/doctor.js"));

const KEYS = {
  j: (root) => selectNeighbour(root, 1),
  k: (root) => selectNeighbour(root, -1),
  d: stepThroughDiffs,
  o: () => state.turn && openDiff({ event_id: state.turn }),
};

/** Draw the timeline into `root`. */
export function mountTimeline(root) {
  const timeline = new Timeline(root);
  subscribe(["project", ...FILTER_FIELDS], () =>
    timeline.history.project === state.project ? timeline.history.setFilters(activeFilters()) : timeline.start(),
  );
  subscribe(["turn"], () => timeline.reveal());
  subscribe(["branch"], timeline.drawSoon);
  for (const source of [language, status, summary, work, inbox, components]) source.subscribe(timeline.drawSoon);
  onLive("turn", (event) => timeline.put(event.event_id, event));
  onLive("removed", ({ key }) => timeline.put(key, null));
  for (const name of ["resync", "catch_up"]) onLive(name, () => timeline.refresh());
  onLive("sessions", () => timeline.history.loadSessions());
  document.addEventListener("keydown", (event) => onKey(event, root));
  root.addEventListener("scroll", () => root.scrollTop === 0 && timeline.drawSoon());
  setInterval(timeline.drawSoon, 60_000); // "today" becomes "yesterday"
  timeline.start();
  followSummary();
}

class Timeline {
  history = null;
  folds = null;
  apart = null; // the selected turn, shown on top while it lies too far back, or out of the filter, to be in its place
  drawSoon = batched(() => this.draw(), 16);
  newest = latest();

  constructor(root) {
    this.root = root;
  }

  start() {
    this.history = new History(state.project, this.drawSoon);
    this.folds = new Folds();
    this.apart = null;
    this.history.setFilters(activeFilters());
    this.history.loadSessions();
    this.draw();
    this.reveal();
  }

  put(id, event) {
    if (this.apart?.event_id === id) this.apart = event;
    this.history.put(id, event);
  }

  refresh() {
    this.history.refresh();
    const stale = this.apart;
    const take = (event) => this.apart === stale && this.put(event.event_id, event);
    if (stale) get("/api/event", { event_id: stale.event_id }).then(take, toastError);
  }

  /** Open whatever hides the selected turn, and scroll to it. */
  async reveal() {
    const id = state.turn;
    if (this.apart?.event_id !== id) this.apart = null;
    if (!id) this.history.reach(null);
    this.draw();
    try {
      const event = await this.newest(id && !this.card(id) ? this.load(id) : null);
      if (event) this.show(event);
      this.card(id)?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      toastError(error);
    }
  }

  async load(id) {
    const { history } = this;
    const [event] = await Promise.all([
      history.find(id) ?? get("/api/event", { event_id: id }),
      history.loadSessions(),
    ]);
    await Promise.all([history.reach(event), history.setOpen(event.session_id, true), history.matches?.settled]);
    return event;
  }

  show(event) {
    this.folds.opened.add(event.event_id);
    this.apart = event;
    this.draw();
  }

  card(id) {
    return id && this.root.querySelector(`[data-turn="${CSS.escape(id)}"]`);
  }

  draw() {
    const { history, root } = this;
    const { agents } = history;
    if (String(agents) !== String(agentsSeen.value)) agentsSeen.set(agents);
    root.setAttribute("aria-label", t("timeline.title"));
    const awaitsCards = () => root.querySelector(".catch-up[aria-busy=true]");
    const mayBePushedDown = root.scrollTop === 0 && awaitsCards();
    render(root, history.sessions?.size ? this.content() : this.placeholder());
    if (mayBePushedDown && !awaitsCards()) this.card(state.turn)?.scrollIntoView({ block: "nearest" });
    this.labelNewTurns();
  }

  /** A card depends on its event alone, so that it is seldom rebuilt. This label is laid on afterwards. */
  labelNewTurns() {
    const loaded = [...this.history.turns, this.apart];
    const fresh = new Set(hasLooked() ? loaded.filter((event) => event?.is_new).map((event) => event.event_id) : []);
    for (const card of this.root.querySelectorAll(".turn")) {
      card.querySelector(".turn-when").dataset.label = fresh.has(card.dataset.turn) ? t("catch_up.new") : "";
    }
  }

  placeholder() {
    const { history } = this;
    if (history.error) return errorState(history.error, () => history.loadSessions());
    if (!history.sessions) return loadingState();
    if (status.value.scan) return loadingState(t("timeline.reading"));
    const agents = Object.values(status.value.agents).join(t("timeline.separator"));
    const doctor = h("button", { class: "button", onclick: openDoctor }, t("doctor.ask"));
    return emptyState(t("timeline.empty"), t("timeline.empty_advice", { agents }), doctor);
  }

  content() {
    const { history } = this;
    const groups = history.groups(this.root.scrollTop > 0);
    const inPlace = ({ open, events }) => open && events.some((event) => event.event_id === state.turn);
    if (this.apart && groups.some(inPlace)) this.apart = null;
    return [
      waitingCards(),
      catchUpStrip(),
      filterChips(),
      this.apart && apartCard(this.apart, history.sessions.get(this.apart.session_id)),
      groups.map((group) => sessionGroup(group, history, this.folds)),
      history.matches && matchesState(history.matches, groups),
      history.hasMore && moreButton(history, `${groups.length} ${history.matches?.next} ${history.sessions.size}`, this.root),
      hiddenSessions(history),
    ];
  }
}

function apartCard(event, session) {
  const close = { class: "icon-button", "aria-label": t("common.close"), onclick: () => navigate({ turn: null }) };
  const caption = [t("timeline.selected_turn"), session && sessionOrigin(session)].filter(Boolean).join(" · ");
  return h(
    "section",
    { key: "apart", class: "apart" },
    h("div", { class: "row" }, h("span", { class: "caption grow" }, caption), h("button", close, "×")),
    turnCard(event),
  );
}

function matchesState(feed, groups) {
  if (feed.error) return errorState(feed.error, () => feed.refresh());
  if (!feed.loaded || (feed.events.length > 0 && groups.length === 0)) return loadingState();
  const clear = h("button", { class: "button", onclick: clearFilters }, t("timeline.clear_filters"));
  const advice = state.only_findings ? t("review.none_advice") : t("timeline.no_match_advice");
  return groups.length === 0 && emptyState(t("timeline.no_match"), advice, clear);
}

/** A button that loads the next page when it is scrolled near the view. Each page gets a new button. */
function moreButton(history, page, root) {
  const mount = (button) => {
    const watch = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        watch.disconnect();
        history.more();
      },
      { root, rootMargin: "400px" },
    );
    watch.observe(button);
  };
  const props = { key: `more ${page} ${language.value}`, class: "earlier link", mount, onclick: () => history.more() };
  return h("button", props, t("timeline.earlier_sessions"));
}

function hiddenSessions(history) {
  const sessions = history.hiddenSessions;
  const row = (session) => {
    const onclick = () => history.setHidden(session.session_id, false).catch(toastError);
    return h(
      "div",
      { key: session.session_id, class: "row" },
      h("span", { class: "clip grow" }, titleOf(session)),
      h("small", { class: "muted" }, sessionOrigin(session)),
      h("button", { class: "link small", onclick }, t("timeline.restore")),
    );
  };
  const summary = t("timeline.hidden_sessions", { count: sessions.length });
  return sessions.length > 0 && fold({ key: "hidden", class: "hidden-sessions" }, summary, () => sessions.map(row));
}

function onKey(event, root) {
  if (event.key in KEYS && isShortcut(event) && !root.closest("[inert]")) KEYS[event.key](root);
}

function selectNeighbour(root, direction) {
  const cards = [...root.querySelectorAll(".turn")];
  const index = cards.findIndex((card) => card.dataset.turn === state.turn);
  const card = cards[index < 0 ? 0 : index + direction];
  if (!card) return;
  navigate({ turn: card.dataset.turn }, { replace: index >= 0 });
  card.querySelector(".turn-title").focus();
}
