// The drawer's snapshots, each with what rolling back to it would do.

import { get } from "../core/api.js";
import { confirmDialog, toast, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { formatFullTime, formatTime, t } from "../core/i18n.js";
import { emptyState, loadingState } from "../core/states.js";
import { PATIENT } from "./requests.js";

const EFFECTS = ["removed", "changed", "returned"];
const NAMED_IN_A_ROW = 2;
const NAMED_WHEN_ASKING = 12;

/** Resolves to a notebook's snapshots, compared with the notes as they are now. */
export async function loadSnapshots(scope) {
  return (await get("/api/memory/snapshots", { scope }, PATIENT)).snapshots;
}

/** The snapshots, each of which can be restored. */
export function snapshotsTab(drawer) {
  const snapshots = drawer.contents.previews;
  if (!snapshots) return loadingState();
  const row = (snapshot) => {
    const told = effects(snapshot, NAMED_IN_A_ROW);
    const onclick = () => rollBack(drawer, snapshot.name).catch(toastError);
    return h(
      "li",
      { key: snapshot.name, class: "row", title: snapshot.name },
      h(
        "div",
        { class: "grow" },
        h("time", { title: formatFullTime(snapshot.taken_at) }, formatTime(snapshot.taken_at)),
        h("span", t(`memory.reason.${snapshot.reason}`)),
        h("small", { class: "muted" }, told.length ? told : t("memory.same_as_now")),
      ),
      told.length > 0 && h("button", { class: "button small", onclick }, t("memory.roll_back")),
    );
  };
  return [
    h(
      "div",
      { class: "row" },
      h("p", { class: "grow muted" }, t("memory.snapshots_help")),
      h("button", { class: "button", onclick: () => drawer.change("snapshot") }, t("memory.snapshot")),
    ),
    snapshots.length
      ? h("ul", { class: "memory-snapshots" }, snapshots.map(row))
      : emptyState(t("memory.no_snapshots"), t("memory.no_snapshots_advice")),
  ];
}

/** It compares afresh, since a note may have been edited after the list was drawn. */
async function rollBack(drawer, name) {
  const { scope } = drawer;
  const snapshot = (await loadSnapshots(scope)).find((one) => one.name === name);
  if (!snapshot) return drawer.reload();
  const text = [t("memory.roll_back_to", { label: formatTime(snapshot.taken_at) }), effects(snapshot, NAMED_WHEN_ASKING)];
  if (!(await confirmDialog(t("memory.roll_back"), text, t("memory.roll_back")))) return;
  const done = await drawer.change("rollback", { name, scope });
  const run = () => drawer.change("rollback", { name: done.undo, scope });
  if (done) toast(t("memory.rolled_back"), { action: { label: t("common.undo"), run } });
}

function effects(snapshot, most) {
  return EFFECTS.filter((effect) => snapshot[effect].length).map((effect) => {
    const named = snapshot[effect].slice(0, most).join(t("timeline.separator"));
    const count = snapshot[effect].length - most;
    const notes = count > 0 ? t("memory.and_more", { notes: named, count }) : named;
    return h("span", { class: ["memory-effect", effect] }, t(`memory.effect.${effect}`, { notes }));
  });
}
