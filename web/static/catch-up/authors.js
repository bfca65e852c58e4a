// "Why is this line here?" under a block of code: the turns that wrote its lines, and the answer for one line.

import { fold, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { agentAndTime, titleOf } from "../core/names.js";
import { openDiff } from "./diff.js";

const OPEN_UP_TO = 3;
const MOST_RANGES = 4;

/** @typedef {Map<number, object>} Authors  for each line that an observed turn wrote, one of the `turns` of /api/why */

/** @returns {Authors} */
export function authorsFrom({ start, lines, turns }) {
  return new Map(lines.map((id, index) => [start + index, turns[id]]).filter(([, author]) => author));
}

/** The fold that lists each turn with its lines. `pick(line)` asks about one of them. */
export function authorList(path, authors, picked, pick) {
  const turns = Map.groupBy(authors.keys(), (line) => authors.get(line).event_id);
  const row = ([id, lines]) => {
    const author = authors.get(lines[0]);
    const props = { class: "author-lines", title: t("why.pick_lines"), onclick: () => pick(lines[0]) };
    return h(
      "li",
      { key: id, class: "row" },
      h("button", props, ranges(lines)),
      link({ turn: id }, { class: "clip grow" }, titleOf(author)),
      h("span", { class: "muted" }, origin(author)),
      diffLink(author, path),
    );
  };
  const props = { key: "authors", class: "authors", open: !picked && turns.size <= OPEN_UP_TO };
  return turns.size > 0 && fold(props, t("why.authors", { count: turns.size }), () => h("ul", [...turns].map(row)));
}

/** Who wrote this line, and for which prompt. */
export function lineAnswer(path, line, author) {
  const props = { key: "answer", class: "line-answer", role: "status" };
  if (!author) return h("div", props, h("span", { class: "muted" }, t("why.nobody", { line: String(line) })));
  return h(
    "div",
    props,
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, t("why.written_by", { line: String(line), origin: origin(author) })),
      link({ turn: author.event_id }, {}, t("why.show_turn")),
      diffLink(author, path),
    ),
    h("p", { class: "prose" }, author.request_text || t("timeline.no_prompt")),
  );
}

function origin(author) {
  return agentAndTime(author.agent_id, author.occurred_at);
}

function diffLink(author, path) {
  return h("button", { class: "link", onclick: () => openDiff(author, path) }, t("diff.title"));
}

/** "3–9, 12" */
function ranges(lines) {
  const starts = lines.filter((line, index) => lines[index - 1] !== line - 1);
  const ends = lines.filter((line, index) => lines[index + 1] !== line + 1);
  const all = starts.map((start, index) => (start === ends[index] ? start : `${start}–${ends[index]}`));
  return all.slice(0, MOST_RANGES).join(", ") + (all.length > MOST_RANGES ? "…" : "");
}
