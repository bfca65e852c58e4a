// The diff drawer: one file of one turn at a time, with keys that lead to the next.

import { openDrawer } from "../core/dialog.js";
import { h, memo } from "../core/dom.js";
import { evidenceChip, lineCounts, statusLetter } from "../core/file-marks.js";
import { language, t } from "../core/i18n.js";
import { breakable, pathLink } from "../core/links.js";
import { onLive } from "../core/live.js";
import { readDiffLinks } from "../core/name-links.js";
import { agentAndTime, titleOf } from "../core/names.js";
import { patchView } from "../core/patch.js";
import { navigate, subscribe } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { findings } from "../review/findings.js";
import { Tour } from "./tour.js";

const KEYS = {
  j: ({ tour }) => tour.step(1),
  k: ({ tour }) => tour.step(-1),
  J: ({ tour }) => tour.stepTurn(1),
  K: ({ tour }) => tour.stepTurn(-1),
  f: (drawer) => drawer.nextFlagged(),
};

let current = null;

/** Show a turn's diff at the file `path`, or else at its first. Only the `event_id` of `event` is needed. */
export function openDiff(event, path = null) {
  const fromWithin = current?.panel.element.contains(document.activeElement);
  if (fromWithin && current.tour.turns.includes(event.event_id)) current.tour.visit(event.event_id, path);
  else openTour([event.event_id], { path });
}

/**
 * Step through the diffs of these turns.
 * @param {string[]} turns  event ids
 * @param {{turn?: string, path?: string, flagged?: string[], finish?: {label(): string, run(): void}, onMove?: Function}} [options]
 *   It starts at `turn` and `path`. `flagged` are the turns that F leads to, and `finish` is offered at the end.
 *   `onMove` is told each `{turn, path}`, and null at the end.
 */
export function openTour(turns, options = {}) {
  current?.panel.close();
  current = new DiffDrawer(turns, options);
}

class DiffDrawer {
  #place = ""; // the turn and file that were drawn last
  #links = new WeakMap(); // by diff

  constructor(turns, { turn = turns[0], path = null, flagged = [], finish = null, onMove = null }) {
    Object.assign(this, { flagged, finish, onMove, tour: new Tour(turns, () => this.#update()) });
    const stops = [onLive("turn", (event) => this.tour.put(event)), subscribe(["project"], () => this.panel.close())];
    this.panel = openDrawer({
      name: "diff",
      title: () => (this.tour.event ? titleOf(this.tour.event) : t("diff.title")),
      body: () => this.#draw(),
      onClose: () => stops.forEach((stop) => stop()),
    });
    this.panel.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.tour.visit(turn, path);
  }

  /** The next turn that needs a look, going round after the last. */
  nextFlagged() {
    const { turns, index } = this.tour;
    const next = [...turns.slice(index + 1), ...turns].find((id) => this.flagged.includes(id));
    if (next) this.tour.visitFinding(next);
  }

  #onKey(event) {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, textarea, select, [role=menu]")) return;
    event.preventDefault();
    KEYS[event.key](this);
  }

  #update() {
    const { element } = this.panel;
    if (!element.open) return;
    const hadFocus = element.contains(document.activeElement);
    this.panel.redraw();
    const body = element.querySelector(".panel-body");
    // The focused control may have gone, or been disabled, and the keys must go on working.
    if (hadFocus && (!element.contains(document.activeElement) || document.activeElement.disabled)) body.focus();
    const { event, path, turns } = this.tour;
    const place = `${event?.event_id} ${path}`;
    if (place === this.#place) return;
    this.#place = place;
    element.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    body.scrollTop = 0;
    if (event) this.onMove?.(this.tour.canStep(1) ? { turn: event.event_id, path } : null);
    if (event && turns.length > 1) navigate({ turn: event.event_id }, { replace: true });
  }

  #draw() {
    const { tour } = this;
    const retry = () => tour.visit(tour.turns[tour.index], tour.path);
    const waiting = tour.error ? errorState(tour.error, retry) : loadingState();
    return [this.#controls(), h("div", { class: "diff-body stack" }, tour.event ? this.#turn(waiting) : waiting)];
  }

  #controls() {
    const { tour, finish } = this;
    const { index, turns, paths } = tour;
    const step = (direction, label, key) => {
      const props = { class: "button small", disabled: !tour.canStep(direction), onclick: () => tour.step(direction) };
      return h("button", props, label, h("kbd", key));
    };
    const position = [
      turns.length > 1 && t("diff.turn_of", { number: index + 1, total: turns.length }),
      paths.length > 0 && t("diff.file_of", { number: paths.indexOf(tour.path) + 1, total: paths.length }),
    ];
    const done = () => {
      this.panel.close();
      finish.run();
    };
    const flaggedProps = { class: "button small bad", onclick: () => this.nextFlagged() };
    return h(
      "nav",
      { class: "diff-controls wrap" },
      h("small", { class: "grow muted", role: "status" }, position.filter(Boolean).join(" · ")),
      this.flagged.length > 0 && h("button", flaggedProps, t("diff.next_finding"), h("kbd", "F")),
      (turns.length > 1 || paths.length > 1) && [step(-1, t("diff.previous"), "K"), step(1, t("diff.next"), "J")],
      finish &&
        tour.event &&
        !tour.canStep(1) &&
        h("button", { key: "finish", class: "button small primary", onclick: done }, finish.label()),
    );
  }

  #turn(waiting) {
    const { event, path, diff, error } = this.tour;
    const links = diff && this.#linksOf(diff);
    const draw = () => h("div", { class: "stack" }, patchView(diff, links));
    const patch = diff && !error ? memo("patch", [diff, links, language.value], draw) : waiting;
    return [
      h("small", { class: "muted" }, agentAndTime(event.agent_id, event.occurred_at)),
      findings(event, openDiff),
      event.files.length > 1 && h("ul", { class: "diff-files" }, event.files.map((file) => this.#fileChoice(file))),
      path ? [this.#fileHeading(), patch] : emptyState(t("diff.no_files"), event.result_text.match(/\S.{0,240}/u)?.[0] ?? "…"),
    ];
  }

  /** They load separately, so that they never delay the diff. */
  #linksOf(diff) {
    if (!this.#links.has(diff) && diff.hunks.length > 0) {
      this.#links.set(diff, {});
      readDiffLinks(diff.path).then((links) => {
        this.#links.set(diff, links);
        this.#update();
      });
    }
    return this.#links.get(diff);
  }

  #fileChoice(file) {
    const props = { "aria-current": file.path === this.tour.path, onclick: () => this.tour.showFile(file.path) };
    const name = h("span", { class: "path grow" }, breakable(file.path));
    return h("li", { key: file.path }, h("button", props, statusLetter(file.status), name, lineCounts(file)));
  }

  #fileHeading() {
    const file = this.tour.event.files.find((each) => each.path === this.tour.path);
    return h(
      "h3",
      { class: "diff-file" },
      statusLetter(file.status),
      h("span", { class: "grow" }, pathLink(file.path)),
      evidenceChip(file.evidence),
      lineCounts(file),
    );
  }
}
