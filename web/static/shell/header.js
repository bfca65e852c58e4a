// The bar across the top: which project, whether it is live, and the way into everything else.

import { openMenu } from "../core/dialog.js";
import { h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { isTracked, outage, status } from "../core/live.js";
import { agentName, projectName } from "../core/names.js";
import { switchLanguage } from "../core/settings.js";
import { navigate, state, subscribe } from "../core/state.js";
import { inboxButton } from "../inbox/dialog.js";
import { inbox } from "../inbox/items.js";
import { agentsSeen } from "../timeline/history.js";
import { listenForPalette, PALETTE_KEYS } from "./palette.js";
import { goToView } from "./views.js";

const { openDiscovery } = lazy(() => import("../projects/discovery.js"));

/**
 * Draw the header into `root` and keep it, and the tab's title, current.
 * @param {{label(): string, run(): void}[]} buttons
 * @param {() => void} openPalette
 */
export function mountHeader(root, buttons, openPalette) {
  function draw() {
    const title = [isTracked() && projectName(state.project), "TopoCode"].filter(Boolean).join(" · ");
    const count = inbox.value.items?.length;
    document.title = count ? `(${count}) ${title}` : title;
    render(
      root,
      h("h1", "TopoCode"),
      isTracked() && projectSwitcher(),
      liveState(),
      h("button", { class: "search-button button", onclick: openPalette }, searchLabel()),
      isTracked() && inboxButton(),
      buttons.map(({ label, run }) => h("button", { class: "button quiet", onclick: () => run() }, label())),
      languageButton(),
      isTracked() && h("button", { class: "skip button", onclick: () => goToView() }, t("shell.skip")),
    );
  }
  for (const source of [language, status, outage, agentsSeen, inbox]) source.subscribe(draw);
  subscribe(["project"], draw);
  listenForPalette(openPalette);
  draw();
}

function projectSwitcher() {
  const item = (project) => ({
    label: projectName(project),
    detail: project,
    checked: project === state.project,
    run: () => navigate({ project }),
  });
  const manage = { label: t("projects.manage"), run: openDiscovery };
  const onclick = (event) => openMenu(event.currentTarget, [...status.value.projects.map(item), manage]);
  return h(
    "button",
    { class: "project-switcher button", title: state.project, "aria-haspopup": "menu", onclick },
    h("span", { class: "clip" }, projectName(state.project)),
    h("span", { class: "caret down" }),
  );
}

function liveState() {
  const scan = status.value?.scan;
  const [kind, text] = outage.value
    ? ["lost", t("shell.reconnecting")]
    : scan
      ? ["scanning", t("shell.scanning", scan)]
      : ["connected", liveText()];
  return h(
    "div",
    { class: ["live-state", kind], title: text },
    h("span", { class: "dot" }),
    h("span", { class: "clip" }, text),
    kind === "scanning" && h("progress", { max: scan.total || 1, value: scan.done, "aria-label": text }),
  );
}

function liveText() {
  if (inbox.value.working) return t("inbox.working", { count: inbox.value.working });
  return [t("shell.live"), agentsSeen.value.map(agentName).join(", ")].filter(Boolean).join(" · ");
}

function searchLabel() {
  return [h("span", { class: "clip" }, t("palette.placeholder")), h("kbd", PALETTE_KEYS)];
}

function languageButton() {
  const props = { class: "language-button button quiet", title: t("shell.switch_language"), onclick: switchLanguage };
  return h("button", props, t("shell.other_language"));
}
