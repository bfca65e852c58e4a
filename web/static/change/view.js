// The review, which fills the window while the URL names a branch or a session to review.

import { batched, h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { onLive } from "../core/live.js";
import { navigate, state, subscribe } from "../core/state.js";
import { FileList } from "./file-list.js";
import { header } from "./header.js";
import { onKey } from "./keys.js";
import { NO_REVIEW } from "./open.js";
import { Review } from "./review.js";
import { sidebar } from "./sidebar.js";
import { closeTurn } from "./turn.js";

const RELOAD_MILLISECONDS = 700;
const ADDRESS_MILLISECONDS = 300; // browsers limit how often a page may change its address
const COVERED = "#header, #banners, body > main";

/** Show the review whenever the URL asks for one. */
export function followReview() {
  let close = null;
  const follow = () => {
    close?.();
    const { review_branch: branch, review_session: session } = state;
    close = branch || session ? mountReview(branch ? { branch } : { session }) : null;
  };
  subscribe(["project", "review_branch", "review_session"], follow);
  follow();
}

/** Returns a function that takes it off the page. */
function mountReview(subject) {
  const opener = document.activeElement;
  const ifOpen = (work) => () => root.isConnected && work();
  const review = new Review(subject, batched(ifOpen(draw)));
  const saveAddress = batched(
    ifOpen(() => navigate({ review_file: list.current }, { replace: true })),
    ADDRESS_MILLISECONDS,
  );
  const list = new FileList(review, () => {
    drawSidebar();
    side.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    saveAddress();
  });
  const [top, side] = [h("header", { class: "change-head" }), h("nav", { class: "change-side" })];
  const root = h("div", { class: "change", role: "main" }, top, side, list.element);

  function drawSidebar() {
    render(side, review.change && sidebar(review, list));
  }

  function draw() {
    const hadFocus = root.contains(document.activeElement);
    const cursor = document.activeElement.closest(".patch-line");
    root.setAttribute("aria-label", t("change.title"));
    render(top, header(review));
    drawSidebar();
    list.draw();
    if (hadFocus && !root.contains(document.activeElement)) refocus(cursor);
    if (!review.file(list.current)) queueMicrotask(start);
  }

  /** The line that had the focus is drawn anew when the layout changes. */
  function refocus(cursor) {
    const section = list.section();
    const place = cursor && `[data-side=${cursor.dataset.side}][data-line="${cursor.dataset.line}"]`;
    const line = place && [...(section?.querySelectorAll(place) ?? [])].at(-1);
    (line ?? section ?? list.element).focus({ preventScroll: true });
  }

  function start() {
    const first = review.change?.files[0];
    if (first && review.file(state.review_file) && state.review_file !== first.path) list.show(state.review_file);
    else list.firstInView(list.sections)?.focus({ preventScroll: true });
  }

  const reload = batched(
    ifOpen(() => review.load()),
    RELOAD_MILLISECONDS,
  );
  const listening = new AbortController();
  const { signal } = listening;
  // While it has the keyboard, this comes before the timeline's listener.
  document.body.addEventListener("keydown", (event) => onKey(event, list), { signal });
  addEventListener("focus", reload, { signal }); // the reader may have edited or committed elsewhere
  const stops = [
    ...["turn", "removed", "resync", "map"].map((name) => onLive(name, reload)),
    onLive("remarks", () => review.remarks.load()),
    language.subscribe(review.redraw),
    subscribe(["review_file"], () => state.review_file !== list.current && list.show(state.review_file)),
    // What the palette or a finding leads to lies under the review.
    subscribe(["turn", "view", "component"], ifOpen(() => navigate(NO_REVIEW, { replace: true }))),
  ];
  cover(true);
  document.body.append(root);
  list.element.focus();
  draw();
  review.load();

  return () => {
    listening.abort();
    for (const stop of stops) stop();
    list.observer.disconnect();
    closeTurn();
    root.remove();
    cover(false);
    opener?.focus({ preventScroll: true });
  };
}

function cover(covered) {
  for (const part of document.querySelectorAll(COVERED)) part.inert = covered;
}
