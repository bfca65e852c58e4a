// Unsaved edits. They are kept in the browser, so that Esc, a link or a reload loses nothing.

import { recall, remember, state } from "../core/state.js";

const NAME = "note-drafts";

/** A notebook's drafts, {name, text, version}, by their note's path. That of a new note is under "". */
export function draftsOf(scope) {
  return recall(NAME, {}, ownerOf(scope));
}

/** Keep a note's draft, or with null drop it. The others are read again, since another tab may have changed them. */
export function keepDraft({ scope, path }, draft) {
  const drafts = draftsOf(scope);
  if (draft) drafts[path] = { name: draft.name, text: draft.text, version: draft.version };
  else delete drafts[path];
  remember(NAME, drafts, ownerOf(scope));
}

function ownerOf(scope) {
  return scope === "global" ? null : state.project;
}
