// "Ask about this project": an answer from the notes, which always ends with References that open.

import { latest, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { titleOf } from "./lists.js";
import { PATIENT } from "./requests.js";

const CITATION = /(?<![A-Za-z0-9_])\[(\d{1,3})\]/;

/** The latest question, and what became of it. */
export class Question {
  typed = "";
  asked = "";
  reply = null;
  error = null;
  newest = latest();

  constructor(drawer) {
    this.drawer = drawer;
  }

  async ask(question) {
    Object.assign(this, { typed: question, asked: question, reply: null, error: null });
    this.drawer.redraw();
    this.drawer.panel.element.querySelector(".memory-question input").value = question;
    const body = { question, scope: this.drawer.scope, lang: language.value };
    try {
      this.reply = await this.newest(post("/api/memory/ask", body, PATIENT));
    } catch (error) {
      this.error = error;
    }
    this.drawer.redraw();
  }

  draw() {
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.typed.trim()) this.ask(this.typed.trim());
    };
    const input = h("input", {
      value: this.typed,
      maxlength: 2000,
      placeholder: t("memory.ask_example"),
      "aria-label": t("memory.ask"),
      oninput: (event) => (this.typed = event.currentTarget.value),
    });
    const button = h("button", { class: "button primary" }, t("memory.tab.ask"));
    return [h("form", { class: "row memory-question", onsubmit }, input, button), this.outcome()];
  }

  outcome() {
    if (!this.asked) return emptyState(t("memory.ask"), t("memory.ask_help"));
    if (this.error) return errorState(this.error, () => this.ask(this.asked));
    if (!this.reply) return loadingState(t("memory.asking"));
    const { inferred, references, problem } = this.reply;
    const nothing = !inferred && references.every((reference) => reference.via === "pin");
    return [
      problem && h("p", { class: "notice warn" }, t("models.no_answer", { cause: problem })),
      inferred &&
        h(
          "div",
          { class: "card stack memory-answer" },
          h(
            "p",
            h("span", { class: "tag warn" }, t("memory.inferred")),
            " ",
            h("small", { class: "muted" }, t(CITATION.test(inferred) ? "memory.inferred_help" : "memory.uncited")),
          ),
          h("p", { class: "prose" }, this.cited(inferred)),
        ),
      nothing && emptyState(t("memory.nothing"), t("memory.nothing_advice")),
      references.length > 0 && [
        h("h3", { class: "caption" }, t("memory.references")),
        h(
          "ol",
          { class: ["stack memory-references", inferred && "cited"] },
          references.map((one, index) => this.reference(one, index + 1)),
        ),
      ],
    ];
  }

  cited(text) {
    return text.split(CITATION).map((part, index) => {
      if (index % 2 === 0) return part;
      return this.opener(this.reply.references[part - 1], `[${part}]`);
    });
  }

  opener({ scope, path, line, match }, label) {
    return h(
      "button",
      { class: "link", title: path, onclick: () => this.drawer.reader.open({ scope, path, line, match }) },
      label,
    );
  }

  reference(reference, number) {
    const { scope, title, text, via, event_id, match } = reference;
    const lines = text.replace(/^> /gm, "").split("\n");
    const rest = lines.filter((line) => line.replace(/^[->#*\s]+/, "") !== match).join("\n");
    return h(
      "li",
      { class: "card" },
      h(
        "div",
        { class: "row" },
        h("span", { class: "muted" }, `[${number}]`),
        h("span", { class: "grow" }, this.opener(reference, titleOf(title))),
        scope === "global" && h("span", { class: "tag" }, t("memory.scope.global")),
        ["link", "meaning"].includes(via) && h("span", { class: "tag muted" }, t(`memory.via.${via}`)),
        event_id && link({ turn: event_id }, { class: "memory-turn" }, t("memory.show_turn")),
      ),
      match && h("p", { class: "memory-match" }, match),
      rest && h("p", { class: "prose" }, rest),
    );
  }
}
