// Everything that floats above the page: dialogs, drawers, menus and toasts.

import { h, render } from "./dom.js";
import { language, t } from "./i18n.js";

const TOAST_MILLISECONDS = { info: 5000, error: 10_000, withAction: 15_000 };
const MENU_STEPS = { ArrowDown: 1, ArrowUp: -1 };
const LOWEST_DRAWER = 10; // its z-index

/** The open drawers, from back to front. */
const drawers = new Set();
/** The Panel of each <dialog>. */
const panels = new WeakMap();

/**
 * @typedef {object} PanelOptions
 * @property {() => any} title
 * @property {(panel: Panel) => any} body  children for render(); drawn again by redraw() and on a change of language
 * @property {string} [name]  a class for the <dialog>
 * @property {() => void} [onClose]
 * @typedef {{element: HTMLDialogElement, redraw(): void, close(): void}} Panel
 */

/**
 * Open a modal dialog. Esc, its button or a click outside closes it.
 * @param {PanelOptions} options
 * @returns {Panel}
 */
export function openDialog(options) {
  const panel = createPanel("dialog", options);
  panel.element.addEventListener("mousedown", (event) => event.target === panel.element && panel.close());
  panel.element.addEventListener("cancel", panel.close);
  panel.element.showModal();
  return panel;
}

/**
 * Open a drawer on the right, above any other. The page beside it stays usable.
 * @param {PanelOptions} options
 * @returns {Panel & {raise(): void}}  `raise` brings it to the front again
 */
export function openDrawer(options) {
  const onClose = () => {
    drawers.delete(panel.element);
    document.removeEventListener("keydown", closeOnEscape);
    options.onClose?.();
  };
  const panel = createPanel("drawer", { ...options, onClose });
  const closeOnEscape = (event) => {
    const inFront = frontDialog() ?? [...drawers].pop();
    if (event.key !== "Escape" || event.defaultPrevented || inFront !== panel.element) return;
    event.preventDefault();
    panel.close();
  };
  document.addEventListener("keydown", closeOnEscape);
  panel.raise = () => {
    drawers.delete(panel.element);
    for (const [index, drawer] of [...drawers.add(panel.element)].entries()) {
      drawer.style.zIndex = LOWEST_DRAWER + index;
    }
  };
  panel.raise();
  panel.element.show();
  return panel;
}

/** The modal dialog in front, if any. Nothing outside it can be clicked. */
export function frontDialog() {
  return [...document.querySelectorAll("dialog:modal")].pop();
}

/** Resolves to true if the user presses the button labelled `action`. */
export function confirmDialog(title, text, action) {
  return new Promise((resolve) => {
    const button = (panel, kind, label, answer) => {
      const onclick = () => {
        resolve(answer);
        panel.close();
      };
      return h("button", { class: ["button", kind], onclick }, label);
    };
    const body = (panel) => [
      h("p", text),
      h(
        "div",
        { class: "actions" },
        button(panel, "", t("common.cancel"), false),
        button(panel, "danger", action, true),
      ),
    ];
    openDialog({ name: "narrow", title: () => title, body, onClose: () => resolve(false) });
  });
}

/**
 * Open a menu under `anchor`. Falsy items are skipped.
 * @param {Array<{label: any, detail?: any, checked?: boolean, run: () => void}>} items
 */
export function openMenu(anchor, items) {
  const close = () => {
    menu.hidePopover();
    anchor.focus();
  };
  const onkeydown = (event) => {
    const buttons = [...menu.children];
    if (event.key in MENU_STEPS) {
      buttons.at((buttons.indexOf(document.activeElement) + MENU_STEPS[event.key]) % buttons.length).focus();
    } else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  };
  const ontoggle = (event) => event.newState === "closed" && menu.remove();
  const entries = items.filter(Boolean).map((item) => menuItem(item, close));
  const menu = h("div", { class: "menu", role: "menu", popover: "auto", onkeydown, ontoggle }, entries);
  (anchor.closest("dialog") ?? document.body).append(menu);
  menu.showPopover();
  placeUnder(menu, anchor.getBoundingClientRect());
  (menu.querySelector("[aria-checked=true]") ?? menu.firstChild)?.focus();
}

/**
 * Say something briefly. It replaces the toast before it.
 * @param {{kind?: "info"|"error", action?: {label: string, run: () => void}}} [options]
 */
export function toast(text, { kind = "info", action } = {}) {
  document.querySelector(".toast")?.remove();
  const onclick = () => {
    element.remove();
    action.run();
  };
  const element = h(
    "div",
    { class: ["toast", kind], role: "alert", popover: "manual" },
    text,
    action && h("button", { class: "link", onclick }, action.label),
  );
  (frontDialog() ?? document.body).append(element);
  element.showPopover();
  setTimeout(() => element.remove(), TOAST_MILLISECONDS[action ? "withAction" : kind]);
}

/** For an action with no pane of its own to fail in: `post(...).catch(toastError)`. */
export function toastError(error) {
  toast(error.message, { kind: "error" });
}

/** Copy to the clipboard and say so. Where the browser refuses, show the text to be copied by hand. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(t("common.copied"));
  } catch {
    const body = () => h("textarea", { class: "mono", rows: 10, readonly: true, mount: (area) => area.select() }, text);
    openDialog({ title: () => t("common.copy_by_hand"), body });
  }
}

function createPanel(kind, { title, body, name, onClose }) {
  const element = h("dialog", { class: [kind, name] });
  const panel = { element, redraw, close };
  function redraw() {
    const cross = h("button", { class: "icon-button", "aria-label": t("common.close"), onclick: close }, "×");
    const children = body(panel);
    render(
      element,
      h("header", { class: "panel-head" }, h("h2", title()), cross),
      h("div", { class: "panel-body", tabindex: -1 }, children),
      [...element.querySelectorAll(":scope > [popover]")], // a toast or menu outlasts the redraw
    );
    element.setAttribute("aria-label", element.querySelector("h2").textContent);
  }
  // The "close" event comes a frame late. Until then the closed panel would keep the focus, and swallow a key.
  function close() {
    if (!element.isConnected) return;
    element.close();
    element.remove();
    unsubscribe();
    onClose?.();
  }
  const unsubscribe = language.subscribe(redraw);
  element.addEventListener("close", close);
  panels.set(element, panel);
  document.body.append(element);
  redraw();
  // Start in the body, where the arrow keys scroll, unless something there asks for the focus.
  queueMicrotask(() => (element.querySelector("[autofocus]") ?? element.querySelector(".panel-body")).focus());
  return panel;
}

function menuItem({ label, detail, checked, run }, close) {
  const onclick = () => {
    close();
    run();
  };
  const role = checked === undefined ? "menuitem" : "menuitemradio";
  return h("button", { role, "aria-checked": checked, onclick }, h("span", label), detail && h("small", detail));
}

function placeUnder(menu, box) {
  const margin = 8;
  const left = Math.min(box.left, innerWidth - menu.offsetWidth - margin);
  const fits = box.bottom + menu.offsetHeight + margin < innerHeight;
  menu.style.left = `${Math.max(margin, left)}px`;
  menu.style.top = `${fits ? box.bottom + 4 : Math.max(margin, box.top - menu.offsetHeight - 4)}px`;
}

/** Close the dialogs when a link is followed, since they would cover its target. */
export function closeDialogsOnLink(event) {
  if (!event.defaultPrevented || !event.target.closest("a")) return;
  for (const dialog of document.querySelectorAll("dialog:modal")) panels.get(dialog).close();
}
