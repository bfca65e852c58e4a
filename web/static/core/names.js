// How projects, prompts, agents and languages are named wherever they appear.

import { formatTime, t } from "./i18n.js";
import { status } from "./live.js";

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

/** The server's title for a turn or a session, or a stand-in where it has none. */
export function titleOf({ title }) {
  return title || t("timeline.no_prompt");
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
