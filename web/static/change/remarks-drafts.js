// Remarks that are being typed. Their text stays in this browser. From the first letter the server holds their place,
// so that a draft follows its lines as a saved remark does.

import { post } from "../core/api.js";
import { toastError } from "../core/dialog.js";
import { recall, remember } from "../core/state.js";

/**
 * @typedef {{file: string, side: "old"|"new", line: number, end_line: number, state?: string}} Place
 * @typedef {Place & {key: string, text: string, id?: string, isEdit?: boolean}} Draft
 */

/** The drafts of one change. `target` is {project} with {branch} or {session}. */
export function createDrafts(target) {
  const name = `remark-drafts:${target.branch ? `branch:${target.branch}` : `session:${target.session}`}`;
  const drafts = new Set(recall(name, [], target.project));
  const pinning = new WeakMap(); // a draft's request for its place, while that is under way

  function keep() {
    const typed = [...drafts].filter((draft) => draft.text);
    remember(name, typed, target.project);
  }

  function create({ file, side, line, end_line }, fields) {
    return post("/api/comments", { ...target, file, side, line, end_line, ...fields });
  }

  function pin(draft) {
    if (draft.id || !draft.text || pinning.has(draft)) return;
    const onPinned = ({ id }) => {
      draft.id = id;
      pinning.delete(draft);
      keep();
    };
    // After a failure the entry stays, so that each further letter does not fail again. Saving asks anew.
    pinning.set(draft, create(draft, { draft: true }).then(onPinned, toastError));
  }

  async function unpin(draft) {
    await pinning.get(draft);
    pinning.delete(draft);
    const { id } = draft;
    if (!id || draft.isEdit) return;
    delete draft.id;
    await post("/api/comments/delete", { project: target.project, id }).catch(toastError);
  }

  return {
    /** @returns {Draft[]} */
    all: () => [...drafts],

    add(fields) {
      const draft = { key: crypto.randomUUID(), text: "", ...fields };
      drafts.add(draft);
      pin(draft);
      keep();
      return draft;
    },

    type(draft, text) {
      draft.text = text;
      pin(draft);
      keep();
    },

    async move(draft, line, end_line) {
      Object.assign(draft, { line, end_line, state: "current" });
      await unpin(draft);
      pin(draft);
      keep();
    },

    /** Take the places that the server now gives. */
    follow(placed) {
      for (const draft of drafts) {
        const now = placed.find(({ id }) => id === draft.id);
        if (now) for (const field of ["file", "side", "line", "end_line", "state"]) draft[field] = now[field];
      }
      keep();
    },

    /** Rejects with an ApiError, and then the draft stays. */
    async save(draft) {
      await pinning.get(draft);
      const { id, text } = draft;
      const afresh = (error) => (error.code === "unknown_remark" ? create(draft, { text }) : Promise.reject(error));
      if (id) await post("/api/comments/edit", { project: target.project, id, text }).catch(afresh);
      else await create(draft, { text });
      drafts.delete(draft);
      keep();
    },

    async discard(draft) {
      drafts.delete(draft);
      keep();
      await unpin(draft);
    },
  };
}
