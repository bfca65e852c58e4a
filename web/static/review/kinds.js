// The page's words for each kind of finding and mark. The files in kinds/ export `findings` and `marks`, by kind.
// A mark has a short `label` and a one-sentence `help`. A finding has a `title`, and a `describe(finding)` that gives:
//   gist           a few words beside the title
//   proof          [caption, content] rows: the evidence that it rests on
//   chinesePrompt  a follow-up for the agent, as plain text; the English one is the rule's `follow_up`

import { h } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import * as application from "./kinds/application.js";
import * as claims from "./kinds/claims.js";
import * as code from "./kinds/code.js";
import * as commands from "./kinds/commands.js";
import * as editFailed from "./kinds/edit-failed.js";
import * as edits from "./kinds/edits.js";
import { file, listed, say } from "./kinds/words.js";

const GROUPS = [application, claims, code, commands, editFailed, edits];
const KINDS = Object.assign({}, ...GROUPS.map((group) => group.findings));
const MARKS = Object.assign({}, ...GROUPS.map((group) => group.marks));

/** The kinds of mark that the page has words for. */
export function markKinds() {
  return Object.keys(MARKS);
}

/** @returns {{label: string, help: string}} */
export function markWords(kind) {
  if (!Object.hasOwn(MARKS, kind)) return { label: kind.replaceAll("_", " "), help: "" };
  return { label: say(MARKS[kind].label), help: say(MARKS[kind].help) };
}

/** One sentence that names the finding. */
export function titleOf({ kind, raised }) {
  if (raised) return markWords(kind).help || markWords(kind).label;
  return Object.hasOwn(KINDS, kind) ? say(KINDS[kind].title) : kind.replaceAll("_", " ");
}

/**
 * A finding of an unknown kind, or with the evidence of an older rule, shows only its title and path.
 * @returns {{gist: any, proof: Array<[string, any]>, prompt: string}}
 */
export function describe(finding) {
  const plain = { gist: finding.path, proof: [], prompt: finding.follow_up || titleOf(finding) };
  try {
    const told = finding.raised ? describeRaised(finding) : (KINDS[finding.kind]?.describe(finding) ?? plain);
    const prompt = (language.value === "zh" && told.chinesePrompt) || plain.prompt;
    return { ...told, prompt, proof: told.proof.filter(Boolean) };
  } catch (error) {
    console.warn(`The evidence of a ${finding.kind} finding has other fields than expected.`, error);
    return plain;
  }
}

function describeRaised({ kind, evidence: { details, paths } }) {
  const [names, { label }] = [[...details, ...paths], markWords(kind)];
  return {
    gist: names.length > 0 && h("code", names[0]),
    proof: [details.length > 0 && [t("review.details"), h("code", listed(details))], ...paths.map(file)],
    chinesePrompt: `我在你的工作中注意到：${label}${names.length > 0 ? `（${listed(names)}）` : ""}。请说明原因，以及要怎样才能处理好。`,
  };
}
