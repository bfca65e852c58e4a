// A turn's conversation, a page of steps at a time. It follows the turn while that goes on.

import { get } from "../core/api.js";
import { copyText, toastError } from "../core/dialog.js";
import { batched, h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { onLive } from "../core/live.js";
import { errorState, loadingState } from "../core/states.js";
import { stepRows } from "./steps.js";

const PAGE = 100;
const LAST_STEPS = 10;
const REFRESH_MILLISECONDS = 500;

/** Fill `element` with it, from the step that `place` names. */
export function showTranscript(element, eventId, place) {
  new View(element, eventId).open(place);
}

class View {
  steps = []; // one unbroken run of the turn's steps
  inFull = new Map(); // by index

  constructor(element, eventId) {
    Object.assign(this, { element, eventId });
    const whileShown = (work) => () => (element.isConnected ? work() : stops.forEach((stop) => stop()));
    const refresh = batched(whileShown(() => this.#refresh()), REFRESH_MILLISECONDS);
    const stops = [
      language.subscribe(whileShown(() => this.total !== undefined && this.#draw())),
      onLive("turn", (event) => (event.event_id === eventId || !element.isConnected) && refresh()),
    ];
  }

  async open(place) {
    render(this.element, loadingState());
    try {
      this.focus = (await this.#load(place)).focus;
    } catch (error) {
      return render(this.element, errorState(error, () => this.open(place)));
    }
    this.#draw();
    const focused = this.element.querySelector(".focused");
    focused?.scrollIntoView({ block: "center" });
    focused?.querySelector("summary")?.focus({ preventScroll: true });
  }

  /** Replace a step by all of its text and output. */
  async showAll({ index }) {
    const { steps } = await get("/api/transcript", { event_id: this.eventId, step: index });
    this.inFull.set(index, { ...steps[0], has_more: false, is_still_cut: steps[0].has_more });
    this.#draw();
  }

  async #load(parameters) {
    const answer = await get("/api/transcript", { event_id: this.eventId, ...parameters });
    const byIndex = new Map([...this.steps, ...answer.steps].map((step) => [step.index, step]));
    this.steps = [...byIndex.values()].filter(({ index }) => index < answer.total).sort((a, b) => a.index - b.index);
    Object.assign(this, { total: answer.total, resume: answer.resume });
    return answer;
  }

  /** An answer may stop short of `end`, when the log is slow to read. */
  async #extend(offset, end) {
    try {
      while (offset !== null && offset < end) {
        offset = (await this.#load({ offset, limit: Math.min(end - offset, PAGE) })).next;
      }
      this.#draw();
    } catch (error) {
      toastError(error);
    }
  }

  async #skipToEnd() {
    this.steps = [];
    await this.open({ offset: Math.max(this.total - LAST_STEPS, 0) });
    this.element.scrollIntoView({ block: "nearest" });
    this.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** Calls that were waiting may have their results, and a reader who has the last step gets the new ones. */
  #refresh() {
    const last = this.steps.at(-1)?.index;
    if (last === undefined) return;
    const waiting = this.steps.find(({ status }) => status === "pending");
    this.#extend(waiting?.index ?? last, last + 1 + (last + 1 === this.total ? PAGE : 0));
  }

  #draw() {
    const steps = this.steps.map((step) => this.inFull.get(step.index) ?? step);
    const [start, end] = [steps[0]?.index ?? 0, (steps.at(-1)?.index ?? -1) + 1];
    const gap = steps.find((step) => step.gap?.startsWith("log_"))?.gap;
    const more = (key, label, from, to) =>
      h("button", { key, class: "link small", onclick: () => this.#extend(Math.max(from, 0), to) }, label);
    const later = more("later", t("transcript.later", { count: this.total - end }), end, end + PAGE);
    const toEnd = h("button", { class: "link small", onclick: () => this.#skipToEnd() }, t("transcript.to_end"));
    render(
      this.element,
      gap && h("p", { key: "gap", class: "notice" }, t(`transcript.gap.${gap}`)),
      start > 0 && more("earlier", t("transcript.earlier", { count: start }), start - PAGE, start),
      h("ol", { key: "steps", class: "steps" }, stepRows(steps, this)),
      end < this.total && h("div", { key: "onward", class: "transcript-links wrap" }, later, toEnd),
      this.resume && resumeLine(this.resume),
    );
  }
}

function resumeLine(command) {
  const props = { class: "link small", title: command, onclick: () => copyText(command) };
  return h("button", { key: "resume", ...props }, t("transcript.copy_resume"));
}
