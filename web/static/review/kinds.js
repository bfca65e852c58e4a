// The page's words for each kind of finding and mark. Each file in kinds/ exports `findings` and `marks`, by kind.
// A mark has a short `label` and a one-sentence `help`. A finding has a `title`, and a `describe(finding)` that gives:
//   gist           a few words beside the title
//   proof          [caption, content] rows: the evidence that it rests on
//   chinesePrompt  a follow-up for the agent, as plain text; the English one is the rule's `follow_up`

import { language } from "../core/i18n.js";
import * as claims from "./kinds/claims.js";
import * as commands from "./kinds/commands.js";
import * as editFailed from "./kinds/edit-failed.js";
import * as edits from "./kinds/edits.js";
import * as newCycle from "./kinds/new-cycle.js";
import * as secretWritten from "./kinds/secret-written.js";
import { say } from "./words.js";

const GROUPS = [claims, commands, editFailed, edits, newCycle, secretWritten];
const KINDS = Object.assign({}, ...GROUPS.map((group) => group.findings));

/** One sentence that names the finding. */
export function titleOf({ kind }) {
  return Object.hasOwn(KINDS, kind) ? say(KINDS[kind].title) : kind.replaceAll("_", " ");
}

/**
 * A finding of an unknown kind, or with the evidence of an older rule, shows only its title and path.
 * @returns {{gist: any, proof: Array<[string, any]>, prompt: string}}
 */
export function describe(finding) {
  const plain = { gist: finding.path, proof: [], prompt: titleOf(finding) };
  try {
    const told = KINDS[finding.kind]?.describe(finding) ?? plain;
    const prompt = (language.value === "zh" && told.chinesePrompt) || finding.follow_up || plain.prompt;
    return { ...told, prompt, proof: told.proof.filter(Boolean) };
  } catch (error) {
    console.warn(`The evidence of a ${finding.kind} finding has other fields than expected.`, error);
    return plain;
  }
}
