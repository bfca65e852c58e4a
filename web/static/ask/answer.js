// One answer of /api/knowledge/explain: what the project and the bank say, and below it a model's answers.

import { h } from "../core/dom.js";
import { t, tOr } from "../core/i18n.js";
import { link, pathLink } from "../core/links.js";
import { shortList, turnLink } from "../map/pieces.js";
import { openBank } from "./bank.js";

/**
 * Children for render().
 * @param {(fields: object) => void} forget  removes the kept answer that these fields of a request name
 */
export function answerView(answer, forget) {
  const { model, references, thread, similar_to: similar } = answer;
  const known = references.length > 0 && h("ul", { class: "ask-references" }, references.map(referenceRow));
  if (!model) return known || nothingKnown();
  const exchange = ({ question, general, role, model: author }, index) =>
    h(
      "article",
      { key: `answer ${question}`, class: "ask-answer stack" },
      index === 0 && part("general", t("ask.general"), general),
      part("project", question ? t("ask.your_question", { question }) : t("ask.here"), role || (index > 0 && general)),
      h(
        "p",
        { class: "ask-byline muted small" },
        byline(question === answer.question ? answer : { model: author }),
        " · ",
        h("button", { class: "link", onclick: () => forget({ question, text: similar ?? answer.text }) }, t("ask.remove")),
      ),
    );
  return [
    known,
    similar && h("p", { class: "ask-similar notice" }, t("ask.similar", { text: similar })),
    (thread.length ? thread : [answer]).map(exchange),
  ];
}

function nothingKnown() {
  const browse = h("button", { class: "link", onclick: () => openBank() }, t("bank.browse"));
  return h("p", { class: "ask-nothing muted" }, t("ask.nothing"), " ", browse);
}

function part(name, title, text) {
  return (
    text &&
    h("section", { class: `ask-${name}` }, h("h3", { class: "caption" }, title), h("p", { class: "prose" }, text))
  );
}

function byline({ model, cached, cached_tokens: count }) {
  const notes = [t("ask.by_model", { model }), cached && t("ask.kept"), count && t("ask.provider_cache", { count })];
  return notes.filter(Boolean).join(" · ");
}

function referenceRow(reference) {
  const { kind, text, inferred, details } = reference;
  return h(
    "li",
    { class: `ask-${kind}` },
    h(
      "div",
      { class: "wrap" },
      titleOf(reference),
      h("span", { class: "tag muted" }, tOr(`ask.kind.${kind}`, kind)),
      inferred && h("span", { class: "tag warn" }, t("ask.inferred")),
    ),
    details && h("pre", { class: "ask-signature" }, details.signature),
    details?.doc && h("p", { class: "prose" }, details.doc),
    h("p", { class: "prose" }, text),
    details && usersAndAuthor(details),
  );
}

function usersAndAuthor({ users, total_users: count, written_by: author }) {
  const user = ({ path, line, symbol }) => [pathLink(path, line), " ", h("code", { class: "muted" }, symbol)];
  return [
    h("p", { class: "caption" }, count > 0 ? t("ask.users", { count }) : t("ask.no_users")),
    shortList(users, user, 4),
    author && [h("p", { class: "caption" }, t("ask.written_by")), turnLink(author)],
  ];
}

function titleOf({ kind, title, id, path, line }) {
  if (kind === "concept") return h("button", { class: "link", onclick: () => openBank(id) }, title);
  if (kind === "component") return link({ view: "architecture", component: id, inside: null, file: null, line: null }, {}, title);
  return path ? pathLink(path, line, line && title) : h("strong", title);
}
