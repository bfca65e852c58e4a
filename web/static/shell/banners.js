// Says what is wrong with the page as a whole: a lost connection, the server's problems, or no project.

import { h, render } from "../core/dom.js";
import { language, problemText, t } from "../core/i18n.js";
import { lazy } from "../core/lazy.js";
import { outage, refreshStatus, status } from "../core/live.js";
import { recall, remember } from "../core/state.js";
import { emptyState } from "../core/states.js";

const { openDiscovery } = lazy(() => import("../projects/discovery.js"));

/** Problems that only a newer TopoCode can mend, which stay dismissed. The others return when the page is loaded again. */
const LASTING = ["no_turns", "encoding", "tables"];

/** Draw the banners into `root`. */
export function mountBanners(root) {
  const dismissed = new Set(recall("dismissed-problems", [], null));

  function problemBanner(problem) {
    const onclick = () => {
      dismissed.add(problem.message);
      const lasting = status.value.coded_problems.filter(({ code, message }) => LASTING.includes(code) && dismissed.has(message));
      remember("dismissed-problems", lasting.map(({ message }) => message), null);
      draw();
    };
    return banner("warn", problemText(problem), h("button", { class: "link", onclick }, t("shell.dismiss")));
  }

  function draw() {
    const retry = h("button", { class: "link", onclick: refreshStatus }, t("common.retry"));
    const discover = h("button", { class: "button primary", onclick: openDiscovery }, t("projects.title"));
    render(
      root,
      outage.value &&
        banner("bad", outage.value.code === "offline" ? t("common.offline") : outage.value.message, retry),
      status.value?.demo && banner("note", t("shell.demo")),
      status.value?.coded_problems.filter(({ message }) => !dismissed.has(message)).map(problemBanner),
      status.value?.projects.length === 0 && emptyState(t("shell.no_project"), t("shell.no_project_advice"), discover),
    );
  }

  for (const source of [language, status, outage]) source.subscribe(draw);
  draw();
}

function banner(kind, text, action) {
  return h("div", { key: text, class: ["banner", kind], role: "alert" }, h("span", { class: "grow" }, text), action);
}
