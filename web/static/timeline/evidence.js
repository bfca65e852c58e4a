// The folded part of a turn's card: what was asked, what was answered and what was run.

import { diffPart } from "../catch-up/diff.js";
import { fold, h } from "../core/dom.js";
import { t, tOr } from "../core/i18n.js";
import { analysisStatus } from "../models/analysis-status.js";

/** Each gives {name, title, body()}, or nothing when the turn has no such part. */
const PARTS = [prompt, reply, commands, diffPart];

/** The fold, whose line is also the foot of the card. */
export function evidence(event) {
  const parts = PARTS.map((part) => part(event)).filter(Boolean);
  if (parts.length === 0) return analysisStatus(event);
  const label = t("timeline.evidence", { parts: parts.map(({ name }) => name).join(t("timeline.separator")) });
  const summary = h("span", { class: "turn-foot grow" }, h("span", label), analysisStatus(event));
  return fold({ class: "evidence" }, summary, () => [
    parts.map(({ title, body }) => h("section", h("h4", { class: "caption" }, title), body())),
    event.log_gone && h("p", { class: "muted small" }, t("timeline.log_gone")),
  ]);
}

function prompt({ request_text: text }) {
  return text && { name: t("timeline.part.prompt"), title: t("timeline.prompt"), body: () => prose(text) };
}

function reply({ result_text: text }) {
  return text && { name: t("timeline.part.reply"), title: t("timeline.reply"), body: () => prose(text) };
}

function commands({ commands: all }) {
  if (all.length === 0) return null;
  const body = () => h("ol", { class: "commands" }, all.map(commandRow));
  return { name: t("timeline.part.commands", { count: all.length }), title: t("timeline.commands"), body };
}

function prose(text) {
  return h("p", { class: "prose" }, text);
}

function commandRow(command) {
  const { words, colour } = outcomeOf(command);
  return h("li", h("code", { class: "grow" }, command.text), h("small", { class: colour }, words));
}

/** A pipe hides a check's exit code, so a command that ended well shows the outcome of its check. */
function outcomeOf({ status, exit_code: code, check }) {
  const ofCheck = check && t(`review.command.${check}`);
  if (check && status === "ok" && !code) return { words: ofCheck, colour: check === "failed" ? "bad" : "muted" };
  const own = code ? t("timeline.exited", { code: String(code) }) : tOr(`timeline.command.${status}`, status);
  const words = check === "passed" ? `${ofCheck} · ${own}` : own;
  return { words, colour: code || status === "failed" ? "bad" : "muted" };
}
