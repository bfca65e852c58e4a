// The remarks of the change under review. The review asks here what to draw under each line.

import { get, latest, post } from "../core/api.js";
import { copyText, toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { state } from "../core/state.js";
import { remarkCard, remarkEditor } from "./remarks-cards.js";
import { createDrafts } from "./remarks-drafts.js";

/**
 * @param {{branch?: string, session?: string}} subject
 * @param {(path?: string) => void} redraw  draws a file again, and whatever counts remarks
 */
export function createRemarks({ branch, session }, redraw) {
  const target = { project: state.project, branch, session };
  const drafts = createDrafts(target);
  const newest = latest();
  const saving = new Set();
  const shownLines = new Map(); // for each file, the review's test of whether a line is on show
  let answer = { comments: [], findings: 0 };
  let failure = null;
  let byFile = new Map(); // the remarks and drafts on show
  let drawn = new Map(); // the same as text, to tell which files need drawing again
  let picked = null; // {draft, from}: the draft that a range is being picked for, and the line where that began
  let focus = null; // {draft, area}: the editor in use, which keeps the focus when its row is drawn anew
  let cameFrom = null;

  async function load() {
    try {
      answer = await newest(get("/api/comments", target));
      drafts.follow([...answer.comments, ...answer.drafts]);
      failure = null;
    } catch (error) {
      failure = error;
    }
    update();
  }

  function arrange() {
    const typed = drafts.all();
    const saved = answer.comments.filter(({ id }) => !typed.some((draft) => draft.id === id));
    byFile = Map.groupBy([...saved, ...typed], ({ file }) => file);
  }

  function update() {
    arrange();
    const before = drawn;
    drawn = new Map([...byFile].map(([path, items]) => [path, JSON.stringify(items)]));
    const paths = [...new Set([...before.keys(), ...drawn.keys()])].filter((one) => before.get(one) !== drawn.get(one));
    for (const path of paths.length > 0 ? paths : [undefined]) redraw(path);
  }

  const itemsOf = (path) => byFile.get(path) ?? [];
  const offerUndo = (message, run) => toast(message, { action: { label: t("common.undo"), run } });

  async function send(action, body) {
    await post(`/api/comments/${action}`, { project: target.project, ...body });
    load(); // not awaited, since a load that a live update overtakes never ends
  }

  function openEditor(draft) {
    if (!document.activeElement?.closest(".remark")) cameFrom = document.activeElement;
    focus = { draft };
    update();
    document.querySelector(`[data-draft="${draft.key}"] textarea`)?.focus();
  }

  /** Without this the focus would fall out of the review, along with the element that had it. */
  function returnFocus() {
    focus = picked = null;
    const section = document.activeElement.closest(".remark")?.closest(".change-file");
    (section?.contains(cameFrom) ? cameFrom : section)?.focus({ preventScroll: true });
  }

  function setRange(draft, one, other) {
    drafts.move(draft, Math.min(one, other), Math.max(one, other));
    openEditor(draft);
  }

  async function save(draft) {
    if (!draft.text.trim() || saving.has(draft)) return;
    saving.add(draft);
    try {
      await drafts.save(draft);
      returnFocus();
      load();
    } catch (error) {
      toastError(error);
    }
    saving.delete(draft);
  }

  function cancel(draft) {
    const wasTyped = draft.text.trim() && draft.text !== answer.comments.find(({ id }) => id === draft.id)?.text;
    const discarded = drafts.discard(draft);
    returnFocus();
    update();
    if (wasTyped) offerUndo(t("remarks.discarded"), () => discarded.then(() => openEditor(drafts.add(draft))));
  }

  function editor(draft) {
    return remarkEditor(draft, {
      type: (text) => drafts.type(draft, text),
      save: () => save(draft),
      cancel: () => cancel(draft),
      stretch(step) {
        if (picked?.draft !== draft) picked = { draft, from: draft.line };
        const to = (picked.from === draft.line ? draft.end_line : draft.line) + step;
        if (shownLines.get(draft.file)?.(draft.side, to)) setRange(draft, picked.from, to);
      },
      mounted(area) {
        if (focus?.draft !== draft) return;
        const before = focus.area;
        area.focus({ preventScroll: Boolean(before) });
        if (before) area.setSelectionRange(before.selectionStart, before.selectionEnd);
      },
      entered: (area) => (focus = { draft, area }),
      // If it is still on the page by then, it was the user who left it.
      left: (area) => queueMicrotask(() => area.isConnected && focus?.area === area && (focus = null)),
    });
  }

  function card(remark) {
    const { id } = remark;
    const undo = () => send("delete", { id, deleted: false }).catch(toastError);
    return remarkCard(remark, {
      edit: () => openEditor(drafts.add({ ...remark, isEdit: true })),
      resolve: (resolved) => send("resolve", { id, resolved }).catch(toastError),
      remove: () => send("delete", { id }).then(() => offerUndo(t("remarks.deleted"), undo), toastError),
    });
  }

  function list(items) {
    const widgets = items.map((item) => (item.key ? editor(item) : card(item)));
    return items.length > 0 ? h("div", { key: "remarks", class: "remarks" }, widgets) : null;
  }

  async function copy() {
    try {
      await copyText((await get("/api/comments", target)).prompt); // asked for anew, since it quotes the code as it is
    } catch (error) {
      toastError(error);
    }
  }

  const openCount = (path) => answer.comments.filter((one) => !one.resolved && (!path || one.file === path)).length;
  const isAt = (item, side) => item.side === side && item.state !== "gone";

  arrange();
  return {
    load,

    /** The number of open remarks on a file. */
    count: openCount,

    /** What stands under a line, or null. */
    under: (path, side, line) => list(itemsOf(path).filter((item) => isAt(item, side) && item.end_line === line)),

    /** A file's remarks whose lines are gone, or not among those for which `isShown(side, line)` holds. */
    outside(path, isShown) {
      shownLines.set(path, isShown);
      return list(itemsOf(path).filter((item) => item.state === "gone" || !isShown(item.side, item.end_line)));
    },

    /** The remarks on files other than these. */
    elsewhere(paths) {
      const listed = new Set(paths);
      const groups = [...byFile]
        .filter(([path]) => !listed.has(path))
        .map(([path, items]) => h("div", { key: path }, h("code", path), list(items)));
      const caption = h("h3", { class: "caption" }, t("remarks.elsewhere"));
      return groups.length > 0 ? h("section", { key: "elsewhere", class: "remarks-elsewhere" }, caption, groups) : null;
    },

    /** Whether a draft or an open remark covers this line. */
    isPicked: (path, side, line) =>
      itemsOf(path).some((item) => !item.resolved && isAt(item, side) && item.line <= line && line <= item.end_line),

    /** Begin a remark on a line, or with `extend`, stretch the one just begun to it. */
    pick(path, side, line, extend = false) {
      if (extend && picked?.draft.file === path && picked.draft.side === side) {
        return setRange(picked.draft, picked.from, line);
      }
      for (const draft of drafts.all()) if (!draft.text) drafts.discard(draft);
      const isHere = (draft) => !draft.isEdit && draft.file === path && isAt(draft, side) && draft.end_line === line;
      const draft = drafts.all().find(isHere) ?? drafts.add({ file: path, side, line, end_line: line });
      picked = { draft, from: draft.line };
      openEditor(draft);
    },

    copyButton() {
      if (failure) {
        return h("button", { class: "button danger", title: failure.message, onclick: load }, t("remarks.retry"));
      }
      const count = openCount();
      const disabled = count + answer.findings === 0;
      const label = count ? t("remarks.copy", { count }) : t("remarks.copy_findings", { count: answer.findings });
      const title = t(disabled ? "remarks.add_help" : "remarks.copy_help");
      const props = { class: ["button copy-remarks", !disabled && "primary"], disabled, title, onclick: copy };
      return h("button", props, disabled ? t("remarks.copy_nothing") : label);
    },
  };
}
