// Says what is wrong with the page as a whole: a lost connection, the server's problems, or no project.

import { h, render } from "../core/dom.js";
import { language, problemText, t } from "../core/i18n.js";
import { outage, refreshStatus, status } from "../core/live.js";
import { emptyState } from "../core/states.js";
import { openDiscovery } from "../projects/discovery.js";

/** Draw the banners into `root`. A dismissed problem stays away until the page is loaded again. */
export function mountBanners(root) {
  const dismissed = new Set();

  function problemBanner(problem) {
    const onclick = () => {
      dismissed.add(problem.message);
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
