// A card for each branch or session with new work: what it does, where it stands, and the way into its review.

import { openReview } from "../change/open.js";
import { get, latest } from "../core/api.js";
import { h } from "../core/dom.js";
import { lineCounts } from "../core/file-marks.js";
import { t } from "../core/i18n.js";
import { link, pullRequestLink } from "../core/links.js";
import { agentAndTime, projectName } from "../core/names.js";
import { signal } from "../core/signal.js";
import { navigate, state } from "../core/state.js";
import { checkChips } from "../review/checks.js";
import { chipRow, detailedChip } from "../review/chip.js";
import { describe, titleOf } from "../review/kinds.js";
import { markChips } from "../review/marks.js";
import { systemSentence } from "../review/system.js";
import { totalFigures } from "../usage/figures.js";

const AT_FIRST = 3;
const STEP = 5;
const MOST = { findings: 2, marks: 3, overlaps: 2, paths: 6 };

/** `{cards, more, error}`: the answer of /api/catch_up/cards. `cards` is missing until the first one. */
export const work = signal({});

const newest = latest();
let limit = AT_FIRST;

/** Drop them, as for another project. */
export function forgetCards() {
  limit = AT_FIRST;
  newest(null);
  work.set({});
}

/** Ask for them now. It resolves even when a later request overtakes it. */
export function loadCards() {
  const asked = get("/api/catch_up/cards", { limit });
  newest(asked).then(
    (answer) => work.set(answer),
    (error) => work.set({ cards: [], ...work.value, error }),
  );
  return Promise.allSettled([asked]);
}

/** The cards, and the line that leads to the rest. */
export function workCards() {
  const { cards = [], more, error } = work.value;
  const onclick = () => {
    limit += STEP;
    loadCards();
  };
  return [
    cards.map(workCard),
    error && h("p", { class: "notice bad", role: "alert" }, error.message),
    more && h("button", { key: "more", class: "link small more-work", onclick }, t("catch_up.more_work")),
  ];
}

/** For the palette: the unmerged branches that the query names. */
export async function searchBranches(query) {
  const words = query.toLowerCase().split(/\s+/);
  const { branches } = await get("/api/branches");
  return branches
    .filter(({ base, merged }) => base && !merged)
    .map(({ name: branch }) => ({ label: t("catch_up.review_branch", { branch }), run: () => openReview({ branch }) }))
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}

function workCard(card, index) {
  const { kind, name, checks, marks, findings, overlaps } = card;
  const title = card.title || name;
  const review = { class: ["button small", index === 0 && "primary"], onclick: () => openReview({ [kind]: name }) };
  const telling = marks.filter((mark) => mark.kind !== "unchecked"); // the chips of the checks say that
  const rest = findings.length - MOST.findings;
  const isLit = kind === "branch" && state.branch === name && !state.turn;
  return h(
    "article",
    { key: `${kind} ${name}`, class: ["work card", isLit && "selected"] },
    h("header", h("h3", { class: "grow", title }, title), h("button", review, t("catch_up.review"))),
    h("div", { class: "work-facts small muted" }, origin(card), size(card)),
    systemLine(card),
    chipRow(
      viewedChip(card),
      checkChips(checks, { notRun: card.files > 0 }),
      markChips(telling, findings).slice(0, MOST.marks),
      overlaps.slice(0, MOST.overlaps).map(overlapChip),
    ),
    findings.slice(0, MOST.findings).map(findingLine),
    rest > 0 && h("small", { class: "muted" }, t("catch_up.more_findings", { count: rest })),
  );
}

/** For a branch it leads to the map, where the branch is lit. */
function onMap({ kind, name }, className, content) {
  const props = { class: className, title: t("application.show_on_map") };
  return kind === "branch" ? link({ view: "architecture", branch: name, turn: null }, props, content) : content;
}

function systemLine(card) {
  const sentence = systemSentence(card.system);
  return sentence && h("p", onMap(card, "system-sentence", sentence));
}

function origin(card) {
  return h(
    "p",
    { class: "origin" },
    card.branch && h("code", { class: "clip" }, onMap(card, null, card.branch)),
    card.merged && h("span", { class: "good" }, t("change.merged")),
    card.agent_id && agentAndTime(card.agent_id, card.last_at),
  );
}

function size(card) {
  const { turns, commits, files } = card;
  const counts = lineCounts(card).map((count) => [" ", count]);
  const parts = [
    files > 0 ? [t("common.files", { count: files }), counts] : t("catch_up.no_net_change"),
    t("common.turns", { count: turns }),
    commits > 0 && t("catch_up.commits", { count: commits }),
    card.pull_request && pullRequestLink(card.pull_request),
  ];
  const listed = parts.filter(Boolean).map((part, index) => [index > 0 && " · ", h("span", part)]);
  return h("div", { class: "work-size" }, h("p", listed), totalFigures(card.usage));
}

/** How far the reader has come with it. */
function viewedChip({ viewed, files: total }) {
  const props = { key: "viewed", class: ["chip", viewed === total && "good"] };
  return viewed > 0 && h("span", props, t("change.viewed_count", { viewed, total }));
}

function overlapChip({ branch, paths }) {
  const files = paths.length === 1 ? projectName(paths[0]) : t("common.files", { count: paths.length });
  const label = h("span", { class: "clip" }, t("catch_up.shares", { files, branch }));
  return detailedChip({ key: `shares ${branch}` }, label, paths.slice(0, MOST.paths).map((path) => h("code", path)));
}

function findingLine(finding) {
  const props = {
    key: finding.id,
    class: ["work-finding notice", finding.severity === "high" ? "bad" : "warn"],
    onclick: () => navigate({ turn: finding.event_id }),
  };
  return h("button", props, h("span", h("strong", titleOf(finding)), " ", describe(finding).gist));
}
