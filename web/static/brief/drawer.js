// A session's hand-over brief: its size before and after, its tagged lines, and what the user keeps or drops.

import { get, latest, post } from "../core/api.js";
import { copyText, openDrawer, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { titleOf } from "../core/names.js";
import { navigate, subscribe } from "../core/state.js";
import { errorState, loadingState } from "../core/states.js";
import { LARGEST_BUDGET } from "./settings.js";

const LONG_TIMEOUT = { timeout: 90_000 }; // the historian may have to be asked
const TAG = /§(\d+)§/;

let current = null; // the drawer

function fetchBrief(session, budget) {
  return get("/api/brief", { session_id: session.session_id, budget }, LONG_TIMEOUT);
}

/** Copy it, at the usual budget. */
export function copyBrief(session) {
  fetchBrief(session).then(({ text }) => copyText(text), toastError);
}

/** Show it in a drawer. */
export function openBrief(session) {
  const newest = latest();
  let brief, error, budget, loading;
  const body = () => (error ? errorState(error, load) : brief ? content(brief, load, copy) : loadingState());
  const title = () => [t("brief.title"), h("span", { class: "muted" }, ` · ${titleOf(session)}`)];
  current?.close();
  const panel = openDrawer({ name: "brief", title, body, onClose: subscribe(["project"], () => panel.close()) });
  current = panel;
  function load(wanted = budget) {
    budget = wanted;
    loading = fetchBrief(session, budget);
    return show(loading);
  }
  /** Copies the brief of the budget that was typed last, which may still be on its way. */
  function copy({ currentTarget: button }) {
    const input = button.parentElement.querySelector("input");
    if (!input.reportValidity()) return;
    if (input.valueAsNumber !== (budget ?? brief.budget)) load(input.valueAsNumber);
    loading.then(({ text }) => copyText(text), toastError);
  }
  async function show(answer) {
    try {
      [brief, error] = [await newest(answer), null];
    } catch (failure) {
      error = failure;
    }
    panel.redraw();
  }
  load();
}

function content(brief, load, copy) {
  const onchange = ({ currentTarget: input }) => input.reportValidity() && load(input.valueAsNumber);
  const stages = brief.stages.map((stage) => h("span", { class: "chip" }, t(`brief.stage.${stage}`)));
  const { original_tokens: before, tokens: after } = brief;
  const size = before === after ? t("usage.tokens", { tokens: after }) : t("brief.tokens", { before, after });
  const dropped = brief.lines.filter(({ choice }) => choice === "drop");
  const list = (lines) => h("ol", { class: "brief-lines" }, lines.map((line) => row(line, load)));
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "muted" }, t("brief.about")),
    h(
      "div",
      { class: "wrap" },
      h(
        "label",
        { class: "row grow" },
        t("brief.budget"),
        h("input", { type: "number", min: 1, max: LARGEST_BUDGET, required: true, value: brief.budget, onchange }),
      ),
      h("button", { class: "button primary", onclick: copy }, t("brief.copy")),
    ),
    h("p", { class: "wrap muted" }, size, stages),
    brief.problem && h("p", { class: "notice warn" }, t("models.no_answer", { cause: brief.problem })),
    list(brief.lines.filter(({ choice }) => choice !== "drop")),
    dropped.length > 0 && [h("h3", { class: "caption" }, t("brief.dropped")), list(dropped)],
  );
}

function row({ text, tag, choice }, load) {
  const button = (wanted) => {
    const onclick = () =>
      post("/api/brief/tag", { tag, choice: choice === wanted ? "auto" : wanted }).then(() => load(), toastError);
    return h("button", { class: "chip", "aria-pressed": choice === wanted, onclick }, t(`brief.${wanted}`));
  };
  const words = text.split(TAG).map((piece, index) => (index % 2 ? tagLink(piece) : piece));
  const choices = choice && ["keep", "drop"].map(button);
  return h("li", { key: text }, h("span", { class: "prose" }, words), choices);
}

function tagLink(tag) {
  const onclick = () => get("/api/brief/tag", { tag }).then(({ event_id }) => navigate({ turn: event_id }), toastError);
  return h("button", { class: "link mono", title: t("brief.show_turn"), onclick }, `§${tag}§`);
}
