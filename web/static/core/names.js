// How projects, prompts, agents and languages are named wherever they appear.

import { formatTime, t } from "./i18n.js";
import { status } from "./live.js";

const LONGEST_TITLE = 240;

/** Those that a capital first letter does not spell. */
const LANGUAGE_NAMES = {
  cpp: "C++",
  csharp: "C#",
  css: "CSS",
  graphql: "GraphQL",
  html: "HTML",
  javascript: "JavaScript",
  "objective-c": "Objective-C",
  ocaml: "OCaml",
  php: "PHP",
  powershell: "PowerShell",
  sql: "SQL",
  typescript: "TypeScript",
};

/** The last part of a project's path. */
export function projectName(path) {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** The first line of a prompt, fit for a title. One that only leads into a pasted plan gives way to its heading. */
export function firstLine(prompt) {
  const heading = prompt.match(/^[^\n]{1,60}[:：]\s*\n#{1,2} ([^\n]+)/)?.[1];
  const line = heading ?? prompt.trimStart().split("\n", 1)[0];
  return line.trim().slice(0, LONGEST_TITLE) || t("timeline.no_prompt");
}

/** An agent's display name. */
export function agentName(agentId) {
  return status.value?.agents[agentId] ?? agentId;
}

/** "Claude Code · today 14:02" */
export function agentAndTime(agentId, time) {
  return `${agentName(agentId)} · ${formatTime(time)}`;
}

/** "C++" for "cpp". */
export function languageName(id) {
  return LANGUAGE_NAMES[id] ?? id[0].toUpperCase() + id.slice(1);
}
