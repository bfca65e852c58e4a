// The continuous diff. It draws only the files near the window, and holds the line being read still through any redraw.

import { h, memo, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { fileSection, findingAtHand } from "./file.js";

const NEAR = "1500px 0px";
const READING_LINE = 60; // pixels under the top, just below a file's heading
const TOP_GAP = 16;

export class FileList {
  /** The path of the file being read. */
  current = null;
  #near = new Set();
  #heldScroll = 0; // where this code last put the scroll, to tell that from the reader's scrolling

  /** `onMove()` is called when another file becomes the current one. */
  constructor(review, onMove) {
    Object.assign(this, { review, onMove });
    const onfocusin = ({ target }) => this.#setCurrent(target.closest(".change-file")?.dataset.path);
    this.element = h("div", { class: "change-files", tabindex: -1, onscroll: () => this.#onScroll(), onfocusin });
    this.observer = new IntersectionObserver((seen) => this.#onNear(seen), { root: this.element, rootMargin: NEAR });
  }

  get sections() {
    return [...this.element.querySelectorAll(":scope > .change-file")];
  }

  section(path = this.current) {
    return this.sections.find((section) => section.dataset.path === path);
  }

  draw() {
    const { review, element } = this;
    const anchors = this.#anchors().map((node) => [node, node.getBoundingClientRect().top]);
    render(element, this.#content());
    for (const section of this.sections) this.observer.observe(section);
    review.loadDiffs(review.change?.files.filter((file) => this.#near.has(file.path) && !review.isFolded(file)) ?? []);
    // Empty boxes take their height in a microtask of their own, which comes before this one.
    queueMicrotask(() => {
      const [node, top] = anchors.find(([each]) => each.isConnected) ?? [];
      if (!node) return;
      const wanted = node.matches(".folded") ? Math.max(top, element.getBoundingClientRect().top + TOP_GAP) : top;
      this.#scrollBy(node.getBoundingClientRect().top - wanted);
    });
  }

  /** Bring a file to the top, and give it the keyboard. */
  show(path) {
    const section = this.section(path);
    if (!section) return;
    this.#scrollBy(section.getBoundingClientRect().top - this.element.getBoundingClientRect().top - TOP_GAP);
    section.focus({ preventScroll: true });
    this.#setCurrent(path);
  }

  /** The first of these elements, which are in the page's order, that is not above the window. */
  firstInView(elements) {
    const top = this.element.getBoundingClientRect().top + READING_LINE;
    return elements.find((element) => element.getBoundingClientRect().bottom > top - TOP_GAP);
  }

  #content() {
    const { review } = this;
    const { change, error, remarks } = review;
    if (!change) return error ? errorState(error, () => review.load()) : loadingState();
    const paths = change.files.map(({ path }) => path);
    const turns = change.turns.map((turn) => turn.event_id).join();
    const section = (file) => {
      const near = this.#near.has(file.path);
      const facts = JSON.stringify([file, review.findingsIn(file.path)]);
      const inputs = [facts, near, turns, review.entry(file.path).version, language.value];
      return memo(`file ${file.path}`, inputs, () => fileSection(review, file, near));
    };
    return [
      h(
        "div",
        { class: "change-general stack" },
        review.generalFindings.map(findingAtHand),
        remarks.elsewhere(paths),
      ),
      change.files.map(section),
      paths.length === 0 && emptyState(t("change.empty"), t("change.empty_help")),
    ];
  }

  /** What to hold still, the best first: lines in view, and then their file. */
  #anchors() {
    const section = this.element.scrollTop > 0 && this.firstInView(this.sections);
    if (!section) return [];
    if (section.getBoundingClientRect().top >= this.element.getBoundingClientRect().top) return [section];
    const lines = [...section.querySelectorAll(".patch-line")];
    const first = lines.indexOf(this.firstInView(lines));
    return [...(first < 0 ? [] : lines.slice(first, first + 10)), section];
  }

  #scrollBy(pixels) {
    if (Math.abs(pixels) < 1) return;
    this.element.scrollTop += pixels;
    this.#heldScroll = this.element.scrollTop;
  }

  #onScroll() {
    if (this.element.scrollTop === this.#heldScroll) return;
    this.#heldScroll = null;
    const focused = document.activeElement.closest(".patch-line")?.getBoundingClientRect();
    const { top, bottom } = this.element.getBoundingClientRect();
    if (focused && focused.top > top && focused.top < bottom) return;
    this.#setCurrent(this.firstInView(this.sections)?.dataset.path);
  }

  #setCurrent(path) {
    if (!path || path === this.current) return;
    this.current = path;
    this.onMove();
  }

  #onNear(seen) {
    for (const { target, isIntersecting } of seen) {
      const { path } = target.dataset;
      if (isIntersecting) this.#near.add(path);
      else if (this.#near.has(path) && !target.querySelector("textarea, :focus")) {
        this.review.entry(path).height = target.querySelector(".change-diff")?.getBoundingClientRect().height;
        this.#near.delete(path);
      }
    }
    this.review.redraw();
  }
}
