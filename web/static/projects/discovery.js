// The discovery centre: which folders agents have worked in, and which of them are tracked.

import { post } from "../core/api.js";
import { confirmDialog, openDialog, toast, toastError } from "../core/dialog.js";
import { batched, fold, h } from "../core/dom.js";
import { formatNumber, t } from "../core/i18n.js";
import { refreshStatus, status } from "../core/live.js";
import { projectName } from "../core/names.js";
import { saveSettings, settings } from "../core/settings.js";
import { forgetRemembered, navigate, state } from "../core/state.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { pickFolder } from "./folder-picker.js";
import { candidateRow, ignoredRow, projectRow } from "./rows.js";
import { scanProgress, pollScan } from "./scan-progress.js";

const RECOUNT_MILLISECONDS = 1000;
const FORGET_MILLISECONDS = 120_000;

/** Open it, and look for what the logs have gained. */
export function openDiscovery() {
  new DiscoveryCentre();
}

class DiscoveryCentre {
  constructor() {
    this.watch = pollScan("/api/discovery", () => this.redraw());
    this.busy = null; // says what is being waited for
    this.act = {
      open: (path) => this.open(path),
      track: (path) => this.track(path).catch(toastError),
      ignore: (path) => this.change("ignore", { path }).catch(toastError),
      unignore: (path) => this.change("ignore", { path, ignored: false }).catch(toastError),
      untrack: (path) => this.leave("untrack", { path }).catch(toastError),
      forget: (path) => this.forget(path).catch(toastError),
    };
    const recount = () => this.watch.answer?.scan || this.watch.load(); // a scan is being followed anyway
    const unsubscribe = status.subscribe(batched(recount, RECOUNT_MILLISECONDS));
    const onClose = () => {
      unsubscribe();
      this.watch.stop();
    };
    this.dialog = openDialog({ name: "discovery", title: () => t("projects.title"), body: () => this.body(), onClose });
    this.watch.load(true);
  }

  /** Keep the focus in the dialog when the focused button is removed with its row. */
  redraw() {
    this.dialog.redraw();
    if (document.activeElement === document.body) this.dialog.element.querySelector(".panel-body").focus();
  }

  body() {
    const { answer, error } = this.watch;
    if (this.busy) return loadingState(this.busy);
    if (error) return errorState(error, () => this.watch.load(true));
    if (!answer) return loadingState();
    const [tracked, untracked] = [true, false].map((is) => answer.projects.filter((each) => each.tracked === is));
    const rows = (items, draw) => h("ul", { class: "stack" }, ...items.map((item) => draw(item, this.act)));
    const add = h("button", { class: "link", onclick: () => this.chooseProject() }, t("projects.add"));
    const again = h("button", { class: "link", onclick: () => this.watch.load(true) }, t("projects.look_again"));
    return [
      this.scopeCard(answer),
      section("candidates", answer.candidates.length, answer.scan ? scanProgress(answer.scan) : again, [
        rows(answer.candidates, candidateRow),
        !answer.scan && answer.candidates.length === 0 && this.noCandidates(),
      ]),
      section("tracked", tracked.length, add, rows(tracked, projectRow)),
      untracked.length > 0 && section("untracked", untracked.length, null, rows(untracked, projectRow)),
      answer.ignored.length > 0 &&
        fold({ key: "ignored" }, heading("ignored", answer.ignored.length), () => rows(answer.ignored, ignoredRow)),
    ];
  }

  scopeCard({ problem }) {
    const chosen = settings.value.discovery_scope;
    const reset = () => this.setScope("").catch(toastError);
    return h(
      "div",
      { key: "scope", class: "scope stack" },
      h(
        "div",
        { class: "row" },
        h("span", { class: "muted" }, t("projects.scope")),
        h("span", { class: ["grow", chosen && "path"] }, chosen || t("projects.scope_unset")),
        chosen && h("button", { key: "reset", class: "button quiet", onclick: reset }, t("projects.scope_reset")),
        h("button", { class: "button", onclick: () => this.chooseScope() }, t("projects.scope_choose")),
      ),
      problem && h("p", { class: "notice bad", role: "alert" }, t("problem.other", { message: problem })),
    );
  }

  noCandidates() {
    const advice = settings.value.discovery_scope ? t("projects.none_in_scope") : t("projects.none_unset");
    return emptyState(t("projects.none"), advice);
  }

  chooseScope() {
    pickFolder({
      title: () => t("projects.scope_title"),
      action: () => t("projects.scope_use"),
      start: (!this.watch.answer.problem && settings.value.discovery_scope) || "",
      choose: (path) => this.setScope(path),
    });
  }

  chooseProject() {
    pickFolder({
      title: () => t("projects.add_title"),
      action: () => t("projects.add_use"),
      start: "",
      choose: (path) => this.track(path, { quietly: true }),
    });
  }

  async setScope(path) {
    await saveSettings({ discovery_scope: path });
    this.watch.answer = null;
    this.dialog.redraw();
    this.watch.load(true);
  }

  open(project) {
    this.dialog.close();
    navigate({ project });
  }

  async track(path, { quietly = false } = {}) {
    const { project } = await this.change("track", { path });
    const action = { label: t("projects.action.open"), run: () => this.open(project) };
    if (!quietly) toast(t("projects.now_tracked", { name: projectName(project) }), { action });
  }

  async forget(path) {
    const name = projectName(path);
    const parent = trackedParent(path);
    const text = parent ? t("projects.forget_inner_text", { path, parent }) : t("projects.forget_text", { path });
    if (!(await confirmDialog(t("projects.forget_title", { name }), text, t("projects.forget_it")))) return;
    this.busy = t("projects.forgetting", { name });
    this.dialog.redraw();
    try {
      const answer = await this.leave("forget", { path, confirm: true }, { timeout: FORGET_MILLISECONDS });
      forgetRemembered(path);
      const kept = ([other, count]) => t("projects.turns_kept", { count, name: projectName(other) });
      toast([t("projects.forgotten", { name }), ...Object.entries(answer.turns_kept_in).map(kept)].join(" "));
    } finally {
      this.busy = null;
      this.redraw();
    }
  }

  /** The page moves to another project first, so that it asks nothing more about this one. */
  leave(action, fields, options) {
    const other = status.value.projects.find((project) => project !== fields.path);
    if (state.project === fields.path && other) navigate({ project: other }, { replace: true });
    return this.change(action, fields, options);
  }

  async change(action, fields, options) {
    const answer = await post(`/api/projects/${action}`, fields, options);
    await refreshStatus();
    this.watch.load();
    return answer;
  }
}

/** The nearest tracked folder above `path`, which takes over its turns. */
function trackedParent(path) {
  const slashed = (folder) => folder.replaceAll("\\", "/").replace(/\/?$/, "/");
  const above = status.value.projects.filter((other) => other !== path && slashed(path).startsWith(slashed(other)));
  return above.sort((a, b) => b.length - a.length)[0];
}

function section(name, count, aside, children) {
  const head = h("div", { class: "section-head" }, heading(name, count), aside);
  return h("section", { key: name, class: "stack" }, head, children);
}

function heading(name, count) {
  return h("h3", t(`projects.section.${name}`), " ", h("span", { class: "muted" }, formatNumber(count)));
}
