// The dialog that explains a text. It looks up at once what is known, and calls the model only when Ask is pressed.

import { latest, post } from "../core/api.js";
import { closeDialogsOnLink, openDialog, toastError } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { language, t, tOr } from "../core/i18n.js";
import { status } from "../core/live.js";
import { state, subscribe } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { openSettings } from "../settings/dialog.js";
import { levelSelect } from "../settings/reading-level.js";
import { answerView } from "./answer.js";

const LONGEST_QUESTION = 500;
const LOOK_UP_MILLISECONDS = 15_000;
const ASK_MILLISECONDS = 90_000;

/**
 * Open it. With no `text`, the reader types one.
 * @param {{event_id?: string, file?: string, component?: string}} origin  where the text was shown
 */
export function openExplanation(text, origin) {
  const view = new Explanation(text, origin);
  const stops = [
    language.subscribe(() => view.startOver()),
    status.subscribe(() => view.followModel()),
    subscribe(["project"], () => view.panel.close()),
  ];
  const onClose = () => {
    view.closed.abort(); // the server still finishes the answer, and keeps it
    for (const stop of stops) stop();
  };
  view.panel = openDialog({ name: "ask", title: () => t("ask.title"), body: () => view.draw(), onClose });
  view.panel.element.addEventListener("click", closeDialogsOnLink);
  view.startOver();
}

class Explanation {
  panel = null;
  found = null; // the latest answer, of a look-up or of the model
  lookUpError = null;
  asking = false;
  askError = null;
  question = "";
  closed = new AbortController();
  newest = latest();
  lookUpSoon = batched(() => this.asking || this.found || this.lookUp(), 250);
  model = JSON.stringify(status.value?.model);

  constructor(text, origin) {
    this.text = text;
    this.typed = !text;
    this.place = { project: state.project, ...origin };
  }

  request(fields, timeout) {
    const body = { ...this.place, text: this.text, lang: language.value, ...fields };
    return this.newest(post("/api/knowledge/explain", body, { timeout, signal: this.closed.signal }));
  }

  get hasWords() {
    return /[\p{L}\p{N}]/u.test(this.text);
  }

  /** Call after the text, language or level has changed. Any pending answer is discarded. */
  startOver({ soon = false } = {}) {
    this.newest(null);
    Object.assign(this, { asking: false, askError: null, lookUpError: null, found: null });
    this.panel.redraw();
    if (soon) this.lookUpSoon();
    else this.lookUp();
  }

  followModel() {
    const model = JSON.stringify(status.value?.model);
    if (model !== this.model && !this.asking) this.lookUp();
    this.model = model;
  }

  async lookUp() {
    if (!this.hasWords) return;
    this.lookUpError = null;
    this.panel.redraw();
    try {
      this.found = await this.request({ cache_only: true }, LOOK_UP_MILLISECONDS);
    } catch (error) {
      this.lookUpError = error;
    }
    this.panel.redraw();
  }

  /** Whether what is on show was written for the question in the field, so that Ask must bring something new. */
  get isAnswered() {
    return Boolean(this.found?.model) && this.found.question.toLowerCase() === this.question.toLowerCase();
  }

  async ask() {
    if (this.asking || !this.hasWords || this.found?.held_back) return;
    const follows = Boolean(this.question && this.found?.thread.length); // the same words may now ask something else
    const fields = { question: this.question, refresh: this.isAnswered || follows };
    Object.assign(this, { asking: true, askError: null, lookUpError: null });
    this.panel.redraw();
    try {
      this.found = await this.request(fields, ASK_MILLISECONDS);
      this.clearQuestion(fields.question);
    } catch (error) {
      this.askError = error;
    }
    this.asking = false;
    this.panel.redraw();
    if (this.askError && !this.found && !this.closed.signal.aborted) this.lookUp();
    if (!this.askError && fields.question) {
      requestAnimationFrame(() => this.panel.element.querySelector(".ask-answer:last-child")?.scrollIntoView());
    }
  }

  /** Make room for the next question, unless the reader has begun it already. */
  clearQuestion(answered) {
    if (this.question !== answered) return;
    this.question = "";
    const input = this.panel.element.querySelector("[name=question]");
    if (input) input.value = "";
  }

  async forget(fields) {
    if (this.asking) return;
    await post("/api/knowledge/forget", { ...this.place, lang: language.value, ...fields }).catch(toastError);
    this.panel.element.querySelector("input")?.focus();
    await this.lookUp();
  }

  draw() {
    return [
      this.typed ? this.textField() : h("blockquote", { class: "ask-quote prose" }, this.found?.text ?? this.text),
      h("div", { class: "ask-result", "aria-live": "polite" }, this.result()),
      this.hasWords && h("footer", { class: "ask-foot stack" }, this.found?.held_back ? this.heldBack() : this.form()),
    ];
  }

  textField() {
    const oninput = ({ currentTarget: input }) => {
      this.text = input.value.trim();
      this.startOver({ soon: true });
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || this.asking) return;
      if (status.value?.model && !this.found?.held_back) this.ask();
      else this.lookUp();
    };
    const label = t("ask.type_here");
    return h("input", {
      name: "text",
      autofocus: true,
      autocomplete: "off",
      placeholder: label,
      "aria-label": label,
      oninput,
      onkeydown,
    });
  }

  result() {
    if (!this.hasWords) return h("p", { class: "muted" }, t("ask.how_to"));
    if (this.lookUpError) return errorState(this.lookUpError, () => this.lookUp());
    if (this.found) return answerView(this.found, (fields) => this.forget(fields));
    return !this.asking && loadingState(t("ask.looking_up"));
  }

  heldBack() {
    const cause = this.found.held_back;
    const settings = h("button", { class: "link", onclick: () => openSettings("models") }, t("ask.model_settings"));
    return h(
      "p",
      { class: "muted small" },
      tOr(`ask.held_back.${cause}`, cause),
      " ",
      cause !== "only_code" && settings,
    );
  }

  form() {
    if (!status.value?.model && !this.found) return null;
    const onsubmit = (event) => {
      event.preventDefault();
      this.ask();
    };
    const oninput = ({ currentTarget: input }) => {
      this.question = input.value.trim().replace(/\s+/g, " ");
      this.panel.redraw();
    };
    const label = t("ask.question");
    const field = {
      name: "question",
      value: this.question,
      autocomplete: "off",
      maxlength: LONGEST_QUESTION,
      autofocus: !this.typed,
      oninput,
    };
    return [
      this.progress(),
      h(
        "form",
        { class: "row", onsubmit },
        h("input", { ...field, placeholder: label, "aria-label": label }),
        levelSelect(() => this.startOver()),
        h(
          "button",
          { class: "button primary", disabled: this.asking },
          t(this.isAnswered && this.found.project ? "ask.again" : "ask.ask"),
        ),
      ),
      h("small", { class: "muted" }, t("ask.what_is_sent")),
    ];
  }

  progress() {
    if (this.asking) {
      return h(
        "p",
        { key: "asking", class: "ask-waiting row muted", role: "status" },
        h("span", { class: "spinner" }),
        t("ask.asking"),
      );
    }
    const retry = h("button", { class: "link", onclick: () => this.ask() }, t("common.retry"));
    return (
      this.askError && h("p", { key: "failed", class: "notice bad", role: "alert" }, this.askError.message, " ", retry)
    );
  }
}
