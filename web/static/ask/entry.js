// One entry of the knowledge bank in full.

import { fold, h } from "../core/dom.js";
import { t, tOr } from "../core/i18n.js";

/** `open(id)` is called for a related entry. `files` is shown after the summary. */
export function entryView({ id, domain, term, summary, aliases, related, practice }, open, files) {
  const others = aliases.filter((alias) => alias !== term);
  const chip = (other) => h("button", { class: "chip", onclick: () => open(other.id) }, other.term);
  return h(
    "article",
    { key: id, class: "bank-entry", tabindex: -1 },
    h(
      "header",
      { class: "wrap" },
      h("h3", term),
      h("span", { class: "tag muted" }, tOr(`bank.domain.${domain}`, domain)),
    ),
    h("p", { class: "bank-summary prose" }, summary),
    others.length > 0 && h("p", { class: "muted small" }, t("bank.aliases", { names: others.join(" · ") })),
    files,
    h(
      "section",
      { class: "bank-related stack" },
      h("h4", { class: "caption" }, t("bank.related")),
      h("div", { class: "wrap" }, related.map(chip)),
    ),
    practice && practiceView(practice),
  );
}

function practiceView({ question, answer, label, reference }) {
  const source = h("a", { href: reference.url, target: "_blank", rel: "noopener noreferrer" }, `${reference.title} ↗`);
  return h(
    "section",
    { class: "bank-practice card stack" },
    h("h4", { class: "caption" }, t("bank.practice")),
    h("p", question),
    fold({}, t("bank.show_answer"), () => [h("p", { class: "prose" }, answer), h("p", { class: "small" }, source)]),
    h("small", { class: "bank-label muted" }, label),
  );
}
