// The context panel: try each operation of the context engine, and see what an agent would be handed.

import { latest, post } from "../core/api.js";
import { copyText, openDialog, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatNumber, t } from "../core/i18n.js";
import { saveSettings, settings } from "../core/settings.js";
import { state } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { argumentsOf, drawField, FORMS } from "./form.js";

const TIMEOUT_MILLISECONDS = 60_000;

/** Open it, with the file whose guide is open filled in. */
export function openContext() {
  const panel = new ContextPanel();
  const onClose = settings.subscribe(() => panel.loadStats());
  panel.dialog = openDialog({ name: "context", title: () => t("context.title"), body: () => panel.draw(), onClose });
  panel.loadStats();
}

class ContextPanel {
  dialog = null;
  operation = "read";
  values = { file: state.file ?? "" }; // what was typed, by field; it outlasts a change of operation
  pasted = {}; // by operation, since text pasted for one must not override the file named in another
  outcome = null; // {loading}, {error} or {answer, asked}
  stats = null; // the answer of `stats`, or {error}
  newest = latest();
  newestStats = latest();

  async loadStats() {
    this.stats = await this.newestStats(post("/api/context", { operation: "stats" }).catch((error) => ({ error })));
    this.dialog.redraw();
  }

  async ask(asked) {
    this.outcome = { loading: true };
    this.dialog.redraw();
    this.outcome = await this.newest(
      post("/api/context", asked, { timeout: TIMEOUT_MILLISECONDS }).then(
        (answer) => ({ answer, asked }),
        (error) => ({ error }),
      ),
    );
    this.dialog.redraw();
    this.loadStats();
  }

  choose(operation) {
    this.pasted[this.operation] = this.values.text;
    this.values.text = this.pasted[operation];
    this.operation = operation;
    this.outcome = null;
    this.newest(Promise.resolve()); // an answer still on its way belongs to the operation that was left
    this.dialog.redraw();
  }

  draw() {
    if (!settings.value["context.enabled"]) {
      return emptyState(t("context.off"), t("context.off_advice"), switchOn("context.enabled", t("context.turn_on")));
    }
    const chip = (name) => {
      const props = { class: "chip", "aria-pressed": name === this.operation, onclick: () => this.choose(name) };
      return h("button", props, t(`context.operation.${name}`));
    };
    return [
      h("div", { class: "wrap" }, Object.keys(FORMS).map(chip), h("span", { class: "grow" }), this.drawSaved()),
      this.drawForm(),
      h("div", { class: "context-result" }, this.drawOutcome()),
    ];
  }

  drawSaved() {
    const { stats } = this;
    if (!stats) return null;
    const props = { class: "context-saved row small muted" };
    if (stats.error) return h("span", props, stats.error.message);
    if (stats.recording) return h("span", props, t("context.saved_today", { count: stats.saved_today }));
    return h("span", props, t("context.not_counted"), switchOn("context.persist_metrics", t("context.count")));
  }

  drawForm() {
    const { operation, values } = this;
    const onsubmit = (event) => {
      event.preventDefault();
      this.ask({ operation, ...argumentsOf(operation, values) });
    };
    return h(
      "form",
      { key: operation, class: "context-form", onsubmit },
      FORMS[operation].map((name, index) => drawField(name, values, index === 0)),
      h("button", { class: "button primary" }, t("context.run")),
    );
  }

  drawOutcome() {
    const { outcome } = this;
    if (!outcome) return emptyState(t(`context.about.${this.operation}`), t("context.advice"));
    if (outcome.loading) return loadingState();
    if (outcome.error) return errorState(outcome.error);
    const { answer, asked } = outcome;
    const button = (label, onclick) => h("button", { class: "button small", onclick }, label);
    return [
      h(
        "div",
        { class: "wrap", role: "status" },
        summary(answer),
        h("span", { class: "grow" }),
        answer.next_offset && button(t("context.next"), () => this.ask(following(asked, answer.next_offset))),
        button(t("context.copy"), () => copyText(answer.text)),
      ),
      h("pre", { tabindex: 0, "aria-label": t("context.answer") }, answer.text),
    ];
  }
}

function summary({ strategy, original_tokens: before, optimized_tokens: after, capped, redacted }) {
  const percent = before ? Math.floor((100 * (before - after)) / before) : 0;
  const tokens = strategy === "tokens" ? formatNumber(before) : `${formatNumber(before)} → ${formatNumber(after)}`;
  return [
    h("strong", t("context.tokens", { tokens })),
    percent > 0 && h("span", { class: "tag good" }, t("context.smaller", { percent })),
    capped && h("span", { class: "tag warn" }, t("context.capped")),
    redacted && h("span", { class: "tag warn" }, t("context.redacted")),
  ];
}

/** The request for the next page. A range of lines keeps its end. */
function following(asked, offset) {
  const limit = asked.limit && asked.limit - (offset - (asked.offset ?? 1));
  return { ...asked, offset, limit };
}

function switchOn(name, label) {
  const onclick = () => saveSettings({ [name]: true }).catch(toastError);
  return h("button", { class: "button small", onclick }, label);
}
