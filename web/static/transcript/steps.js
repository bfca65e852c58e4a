// The rows of a transcript. Commands and output are in `pre` or `.code`, so that they cannot be sent to a model.

import { get } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { fold, h, memo } from "../core/dom.js";
import { formatFullTime, language, t, tOr } from "../core/i18n.js";
import { markdown } from "../core/markdown.js";
import { patchView } from "../core/patch.js";
import { loaded } from "../core/states.js";

const LONGEST_SUMMARY = 240;
const BODIES = { prompt: message, reply: message, command, write: edit, read: tool, tool };

/**
 * A row for each step, but one for each run of steps that only looked at things.
 * @param {{eventId: string, focus: ?number, showAll(step: object): Promise<void>}} view
 */
export function stepRows(steps, view) {
  const runs = [];
  for (const step of steps) {
    const last = runs.at(-1)?.[0];
    if (last && isQuiet(step) && isQuiet(last) && last.by_sub_agent === step.by_sub_agent) runs.at(-1).push(step);
    else runs.push([step]);
  }
  return runs.map((run, index) => {
    const [first] = run;
    const opensTask = first.by_sub_agent && !runs[index - 1]?.[0].by_sub_agent;
    const classes = ["step", `step-${first.kind}`, first.by_sub_agent && "delegated", first.index === view.focus && "focused"];
    const caption = () => opensTask && h("h4", { class: "caption" }, t("transcript.sub_agent"));
    const body = () => (run.length > 1 ? quietRun(run, view) : BODIES[first.kind](first, view));
    return memo(first.index, [...run, opensTask, language.value], () => h("li", { class: classes }, caption(), body()));
  });
}

function isQuiet({ kind, status, output }) {
  return (kind === "read" || kind === "tool") && status === "ok" && !output;
}

function quietRun(run, view) {
  const names = [...new Set(run.map(({ text }) => text))].join(t("timeline.separator"));
  const summary = h("span", { class: "clip" }, t("transcript.calls", { count: run.length, names }));
  return fold({ class: "step-quiet" }, summary, () => run.map((step) => tool(step, view)));
}

function message(step, view) {
  const isReply = step.kind === "reply";
  const classes = ["prose", isReply && "markdown", step.holds_code && "code"];
  return [
    !isReply && h("h4", { class: "caption", title: formatFullTime(step.at) }, t("transcript.prompt")),
    h("div", { class: classes }, isReply ? markdown(step.text) : step.text),
    showAll(step, view),
  ];
}

function command(step, view) {
  const line = step.text.slice(0, LONGEST_SUMMARY).split("\n")[0];
  const isWhole = line === step.text;
  const failed = step.checks.flatMap((check) => check.failed_names);
  const summary = [h("code", { class: "code grow" }, line, !isWhole && " …"), outcome(step)];
  const body = () => [
    !isWhole && h("pre", { class: "whole-command" }, step.text),
    failed.length > 0 && h("pre", { class: "failed-names bad" }, failed.map((name) => `✗ ${name}`).join("\n")),
    output(step) || h("p", { class: "muted small" }, t(step.gap ? "transcript.not_kept" : "transcript.no_output")),
    showAll(step, view),
  ];
  return [fold({ class: "step-call", open: step.index === view.focus }, summary, body), edits(step, view)];
}

function output({ gap, output: text, is_report: isReport }) {
  if (gap === "sensitive") return h("p", { class: "muted small" }, t("transcript.withheld"));
  if (isReport) return h("div", { class: "prose markdown code" }, markdown(text));
  return text && h("pre", { class: "output", tabindex: 0 }, text);
}

function showAll(step, view) {
  if (step.is_still_cut) return h("p", { class: "muted small" }, t("transcript.still_cut"));
  const onclick = () => view.showAll(step).catch(toastError);
  return step.has_more && h("button", { class: "link small", onclick }, t("transcript.show_all"));
}

function edit(step, view) {
  return step.files.some((file) => file.edit) ? edits(step, view) : tool(step, view);
}

/** Each unfolds into the part of the turn's diff that this step made. */
function edits(step, { eventId, focus }) {
  const row = ({ path, edit: number }) => {
    const fetch = () => get("/api/diff", { event_id: eventId, file: path });
    const draw = ({ files: [file] }) => {
      const hunks = file.hunks.filter((hunk) => hunk.edit === number);
      return patchView({ ...file, hunks, gap: hunks.length > 0 ? null : file.gap });
    };
    const summary = [h("span", t("transcript.changed")), h("span", { class: "path grow" }, path)];
    const open = step.index === focus && step.files.length === 1;
    return fold({ class: "step-edit", open }, summary, () => loaded(path, fetch, draw));
  };
  return step.files.filter((file) => file.edit).map(row);
}

function tool(step, view) {
  const paths = step.files.map(({ path }) => path).join(", ");
  const name = step.is_report ? t("transcript.report") : step.text;
  const line = [h("span", name), h("span", { class: "path grow" }, paths), step.status !== "ok" && outcome(step)];
  if (!step.output && step.gap !== "sensitive") return h("div", { class: "step-line" }, line);
  return fold({ class: "step-tool" }, line, () => [output(step), showAll(step, view)]);
}

/** A pipe hides a check's exit code, so a command that ended well shows the outcome of its check. */
function outcome({ status, exit_code: code, checks }) {
  const check = ["failed", "unknown", "passed"].find((name) => checks.some((run) => run.outcome === name));
  const ofCheck = check && t(`review.command.${check}`);
  const show = (words, colour) => h("small", { class: ["outcome", colour] }, words);
  if (check && status === "ok" && !code) return show(ofCheck, { failed: "bad", passed: "good" }[check] ?? "muted");
  if (status === "ok" && !code) return null;
  const own = code ? t("timeline.exited", { code: String(code) }) : tOr(`timeline.command.${status}`, status);
  return show(check === "passed" ? `${ofCheck} · ${own}` : own, code || status === "failed" ? "bad" : "muted");
}
