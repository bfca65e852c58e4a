// "Why do I see nothing?": where logs were looked for, and what became of them.

import { copyText, openDialog } from "../core/dialog.js";
import { fold, h } from "../core/dom.js";
import { formatNumber, problemText, t } from "../core/i18n.js";
import { askedSetting } from "../core/settings.js";
import { errorState, loadingState } from "../core/states.js";
import { openDiscovery } from "./discovery.js";
import { scanProgress, pollScan } from "./scan-progress.js";

const FOLDER_TONES = { found: "good", unreadable: "bad" };
const VERDICT_TONES = { shown: "", hidden: "", reading: "" };

/** Open it for the project on show. The first time, every log is read. */
export function openDoctor() {
  const watch = pollScan("/api/doctor", () => dialog.redraw());

  function body(panel) {
    const { answer, error } = watch;
    if (error) return errorState(error, () => watch.load(true));
    if (!answer) return loadingState();
    const discover = () => {
      panel.close();
      openDiscovery();
    };
    const addLogFolder = () => {
      panel.close();
      askedSetting.set({ name: "log_folders" });
    };
    const lacksLogs = ["elsewhere", "no_logs"].includes(answer.verdict) || answer.missing_folders.length > 0;
    const button = (label, onclick, kind) => h("button", { class: ["button", kind], onclick }, label);
    return [
      h("p", { class: ["notice", VERDICT_TONES[answer.verdict] ?? "warn"] }, t(`doctor.verdict.${answer.verdict}`)),
      answer.missing_folders.map(missingFolder),
      lacksLogs && h("div", button(t("doctor.add_log_folder"), addLogFolder)),
      answer.scan && scanProgress(answer.scan),
      answer.coded_problems.map((problem) => h("p", { key: problem.message, class: "notice bad" }, problemText(problem))),
      answer.verdict !== "no_logs" && section(t("doctor.turns"), turnCounts(answer)),
      section(t("doctor.logs"), agentList(answer.agents)),
      answer.skipped.length > 0 && section(t("doctor.skipped"), h("ul", { class: "stack" }, answer.skipped.map(skip))),
      h(
        "div",
        { class: "actions" },
        button(t("doctor.copy"), () => copyText(JSON.stringify(answer, null, 2))),
        button(t("projects.look_again"), () => watch.load(true)),
        button(t("projects.title"), discover, answer.verdict === "elsewhere" && "primary"),
      ),
    ];
  }

  const dialog = openDialog({ name: "doctor", title: () => t("doctor.title"), body, onClose: watch.stop });
  watch.load(true);
}

function missingFolder(path) {
  return h("p", { key: path, class: "notice warn" }, t("doctor.missing_folder"), " ", h("code", { class: "path" }, path));
}

function section(title, children) {
  return h("section", { key: title, class: "stack" }, h("h3", title), children);
}

function turnCounts({ project, turns }) {
  function line(count, label, path, kind) {
    const place = h("span", label, " ", h("code", { class: "path" }, path));
    return h("li", { class: kind }, h("strong", formatNumber(count)), place);
  }
  return h(
    "ul",
    { class: "turn-counts" },
    line(turns.here, t("doctor.here"), project),
    turns.hidden > 0 && line(turns.hidden, t("doctor.hidden"), "", "part"),
    turns.unstored > 0 && line(turns.unstored, t("doctor.unstored"), ""),
    turns.other_projects.map((place) => line(place.turns, t("doctor.other_project"), place.path)),
    line(turns.untracked, t("doctor.untracked"), ""),
    turns.untracked_folders.map(({ path, turns: count }) =>
      line(count, path ? t("doctor.started_in") : t("doctor.unknown_folder"), path, "part"),
    ),
  );
}

/** Folders that do not exist are folded away, and so are the agents that have no other. */
function agentList(agents) {
  const isAbsent = (agent) => agent.logs === 0 && agent.folders.every((folder) => folder.state === "missing");
  const absent = agents.filter(isAbsent);
  const present = agents.filter((agent) => !isAbsent(agent)).sort((a, b) => b.logs - a.logs);
  const found = present.map((agent) => ({ ...agent, folders: agent.folders.filter(({ state }) => state !== "missing") }));
  const list = (some) => some.length > 0 && h("ul", { class: "stack" }, some.map(agentCard));
  const summary = t("doctor.absent", { agents: absent.map((agent) => agent.name).join(t("timeline.separator")) });
  return [list(found), absent.length > 0 && fold({ key: "absent" }, summary, () => list(absent))];
}

function agentCard(agent) {
  const counts = [t("doctor.log_count", { count: agent.logs }), t("common.turns", { count: agent.turns })];
  const unknown = Object.entries(agent.unknown_types).map(([type, count]) => `${type} × ${formatNumber(count)}`);
  const warning = (text) => h("span", { class: "tag warn" }, text);
  return h(
    "li",
    { key: agent.id, class: "card" },
    h(
      "div",
      { class: "wrap" },
      h("strong", agent.name),
      h("small", { class: "muted grow" }, counts.join(" · ")),
      agent.skipped_logs > 0 && warning(t("doctor.skipped_logs", { count: agent.skipped_logs })),
      agent.skipped_lines > 0 && warning(t("doctor.skipped_lines", { count: agent.skipped_lines })),
    ),
    agent.folders.map(({ path, state }) =>
      h(
        "div",
        { class: "log-folder" },
        h("small", { class: FOLDER_TONES[state] ?? "muted" }, t(`doctor.folder.${state}`)),
        h("code", { class: "path" }, path),
      ),
    ),
    unknown.length > 0 && h("p", { class: "notice warn" }, t("doctor.unknown"), " ", h("code", unknown.join(", "))),
  );
}

function skip({ path, problem, lines }) {
  const causes = Object.entries(lines).map(([cause, count]) => t(`doctor.lines.${cause}`, { count }));
  const cause = problem ?? causes.join(" ");
  return h("li", { key: path }, h("div", { class: "path" }, path), h("small", { class: "warn" }, cause));
}
