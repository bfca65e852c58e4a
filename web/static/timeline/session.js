// One session as a group of cards, in which runs of turns without changes are folded.

import { hasLooked } from "../catch-up/summary.js";
import { openReview } from "../change/open.js";
import { get } from "../core/api.js";
import { copyText, openMenu, toast, toastError } from "../core/dialog.js";
import { h, memo } from "../core/dom.js";
import { formatFullTime, formatTime, language, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { agentAndTime, agentName, titleOf } from "../core/names.js";
import { state } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { modelState } from "../models/analysis-status.js";
import { summary, totalFigures } from "../usage/figures.js";
import { turnCard } from "./card.js";

const { copyBrief, openBrief } = lazy(() => import("../brief/drawer.js"));

/** Which turns are out of their folds. A turn that has been on show is never folded away by an update. */
export class Folds {
  loose = new Set(); // drawn as cards of their own
  opened = new Set(); // in a run that the reader opened
}

/**
 * @param {import("./history.js").Group} group
 * @param {import("./history.js").History} history
 * @param {Folds} folds
 */
export function sessionGroup(group, history, folds) {
  const { session, open, feed } = group;
  const build = () =>
    h(
      "section",
      { key: session.session_id, class: ["session", open && "open"] },
      heading(group, history),
      open && [factsLine(group), turns(group, history, folds), feed && feedEnd(feed)],
    );
  return open ? build() : memo(session.session_id, [JSON.stringify(session), hasLooked(), wording()], build);
}

/** "Claude Code · today 14:02" */
export function sessionOrigin(session) {
  return agentAndTime(session.agent_id, session.started_at);
}

/** Changes when text that was drawn earlier would now read differently, as "today" does at midnight. */
function wording() {
  return language.value + new Date().getDate() + modelState();
}

function heading({ session, open }, history) {
  const title = titleOf(session);
  const toggle = () => history.setOpen(session.session_id, !open);
  const showMenu = (event) => openMenu(event.currentTarget, menuItems(session, history));
  const details = `${formatFullTime(session.started_at)} · ${t("common.turns", { count: session.turns })}`;
  const used = session.usage && summary(session.usage);
  return h(
    "h3",
    h(
      "button",
      { class: "session-toggle", "aria-expanded": open, onclick: toggle },
      h("span", { class: ["caret", open && "down"] }),
      h("span", { class: "session-title clip", title }, title),
      h("small", { title: [details, used].filter(Boolean).join(" · ") }, besideTitle(session, open)),
    ),
    h(
      "button",
      { class: "icon-button", "aria-label": t("timeline.session_menu"), "aria-haspopup": "menu", onclick: showMenu },
      "⋯",
    ),
  );
}

/** The branch of its newest turn, its time, and its cost. With one turn, the card gives that. */
function factsLine({ session, events }) {
  const branch = events[0]?.branch;
  const review = { class: "link", onclick: () => reviewWork(session, branch).catch(toastError) };
  return h(
    "p",
    { key: "facts", class: "session-facts origin" },
    h("span", { class: "clip grow" }, branch && h("code", { title: `${t("review.branch")}: ${branch}` }, branch)),
    formatTime(session.started_at),
    session.turns > 1 && totalFigures(session.usage),
    events.some(({ files }) => files.length > 0) && h("button", review, t("catch_up.review")),
  );
}

/** As on the cards above the timeline: its branch while that has work of its own, and else the session. */
async function reviewWork({ session_id: session }, branch) {
  const { branches } = await get("/api/branches");
  openReview(branches.some(({ name, base, merged }) => name === branch && base && !merged) ? { branch } : { session });
}

/** The time gives way to the counts, and an open session has it on the line below, so that the title keeps its room. */
function besideTitle(session, open) {
  const { new_turns: fresh, open_findings: findings } = session;
  const counts = [
    hasLooked() && fresh > 0 && h("span", { class: "session-new" }, t("catch_up.new_turns", { count: fresh })),
    findings > 0 && h("span", { class: "bad" }, t("catch_up.findings", { count: findings })),
  ].filter(Boolean);
  if (counts.length === 0) return open ? agentName(session.agent_id) : sessionOrigin(session);
  return [counts.map((count) => [count, " · "]), agentName(session.agent_id)];
}

function menuItems(session, history) {
  const { session_id: id } = session;
  const copyCommand = ({ command }) => (command ? copyText(command) : toast(t("transcript.no_resume")));
  const resume = () => get("/api/sessions/resume", { session_id: id }).then(copyCommand, toastError);
  const undo = { label: t("common.undo"), run: () => history.setHidden(id, false).catch(toastError) };
  const hide = () => history.setHidden(id, true).then(() => toast(t("timeline.was_hidden"), { action: undo }), toastError);
  return [
    { label: t("catch_up.review_session"), run: () => openReview({ session: id }) },
    { label: t("brief.copy"), run: () => copyBrief(session) },
    { label: t("brief.open"), run: () => openBrief(session) },
    { label: t("transcript.copy_resume"), run: resume },
    { label: t("timeline.hide"), run: hide },
  ];
}

/** Cards and fold buttons are all siblings, so that a card keeps its node whichever side of a fold it is on. */
function turns({ session, events }, history, folds) {
  const card = (event) => {
    const above = { time: session.started_at, branch: events[0].branch, todos: event !== events[0] };
    const inputs = [event, state.turn === event.event_id, ...Object.values(above), wording()];
    return memo(event.event_id, inputs, () => turnCard(event, above));
  };
  return runs(events, folds).map((run) => {
    const ids = run.map((event) => event.event_id);
    if (run.length === 1) {
      folds.loose.add(ids[0]);
      return card(run[0]);
    }
    const open = ids.some((id) => folds.opened.has(id));
    const onclick = () => {
      for (const id of ids) folds.opened[open ? "delete" : "add"](id);
      history.changed();
    };
    const props = { key: `run ${ids[0]}`, class: "quiet-run", "aria-expanded": open, onclick };
    const label = t("timeline.quiet_turns", { count: run.length });
    return [h("button", props, h("span", { class: ["caret", open && "down"] }), label), open && run.map(card)];
  });
}

/** The events in order, with neighbours that can be folded in one list. The newest always stands alone. */
function runs(events, folds) {
  const result = [];
  let folding = false;
  for (const [index, event] of events.entries()) {
    const foldable = index > 0 && isQuiet(event) && !folds.loose.has(event.event_id);
    if (foldable && folding) result.at(-1).push(event);
    else result.push([event]);
    folding = foldable;
  }
  return result;
}

function isQuiet(event) {
  if (event.commits.length || event.pull_request) return false;
  const hasFailure = event.checks.some(({ outcome }) => outcome === "failed");
  return event.is_completed && !event.files.length && !event.findings.length && !event.marks.length && !hasFailure;
}

function feedEnd(feed) {
  if (feed.error && !feed.loaded) return errorState(feed.error, () => feed.refresh());
  if (!feed.loaded) return loadingState();
  const onclick = () => feed.more().then(() => feed.error && toastError(feed.error));
  return feed.next && h("button", { key: "earlier", class: "earlier link", onclick }, t("timeline.earlier_turns"));
}
