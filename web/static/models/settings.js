// The Models section of the Settings dialog.

import { get, latest, post } from "../core/api.js";
import { toast, toastError } from "../core/dialog.js";
import { batched, h, render } from "../core/dom.js";
import { checkField, field, numberField } from "../core/fields.js";
import { language, t } from "../core/i18n.js";
import { onLive } from "../core/live.js";
import { errorState, loadingState } from "../core/states.js";
import { endpointGroups } from "./endpoints.js";
import { lastRequest, usageTable } from "./usage.js";

/**
 * What the section's parts share.
 * @typedef {object} Section
 * @property {?object} data  the answer of /api/models
 * @property {?object} editing  the endpoint whose form is open; a new one has only a `kind`
 * @property {Map<string, object>} verdicts  how the latest test or save went, by endpoint id or "form"
 * @property {() => void} draw
 * @property {() => Promise<void>} reload
 * @property {(route: string, body: object) => Promise<void>} change  posts, and shows what came of it
 */

/** Its body, which loads and redraws itself. */
export function modelSettings() {
  return h("div", { key: language.value, class: "models", mount });
}

function mount(root) {
  const newest = latest();
  let error = null;
  const section = { data: null, editing: null, verdicts: new Map(), draw, reload, change };

  function draw() {
    const hadFocus = root.contains(document.activeElement);
    render(root, section.data ? parts(section) : error ? errorState(error, reload) : loadingState());
    if (hadFocus && !root.contains(document.activeElement)) root.querySelector("input[name=base_url], button")?.focus();
  }

  async function reload() {
    if (!root.isConnected) return void stops.forEach((stop) => stop());
    try {
      section.data = await newest(get("/api/models"));
    } catch (failure) {
      error = failure;
    }
    draw();
  }

  async function change(route, body) {
    await post(route, body).catch(toastError);
    await reload();
  }

  const reloadSoon = batched(reload, 500);
  const stops = ["status", "turn"].map((name) => onLive(name, reloadSoon));
  draw();
  reload();
}

function parts(section) {
  const { data } = section;
  const inUse = data.models.filter(({ active }) => active);
  return [
    h("p", { class: "muted" }, t("models.intro")),
    endpointGroups(section),
    inUse.length > 0 && limits(section),
    inUse.some(({ kind }) => kind === "chat") && backfill(),
    data.usage.total.length > 0 && [usageTable(data.usage), lastRequest(data.usage.total)],
  ];
}

function limits({ data, change }) {
  const onchange = ({ currentTarget: box }) => change("/api/models/pause", { paused: box.checked });
  const used = t("models.cap_help", { used: data.calls_today });
  return h(
    "div",
    { key: "limits", class: "models-pair" },
    checkField(t("models.pause"), t("models.pause_help"), { name: "paused", checked: data.paused, onchange }),
    numberField("model.daily_calls", t("models.cap"), used, { min: 0, max: 100_000, step: 1 }),
  );
}

function backfill() {
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { queued } = await post("/api/backfill", { recent_rounds: event.currentTarget.turns.valueAsNumber });
      toast(queued ? t("models.queued", { count: queued }) : t("models.none_queued"));
    } catch (error) {
      toastError(error);
    }
  };
  const count = h("input", { type: "number", name: "turns", min: 1, step: 1, value: 20, required: true });
  const control = h("span", { class: "row" }, count, h("button", { class: "button" }, t("models.analyse")));
  return h(
    "form",
    { key: "backfill", class: "models-backfill", onsubmit },
    field(t("models.backfill"), t("models.backfill_help"), control),
  );
}
