// Desktop notifications of what needs the reader. The choice is kept in the browser, since its permission is too.

import { toast } from "../core/dialog.js";
import { checkField } from "../core/fields.js";
import { t } from "../core/i18n.js";
import { projectName } from "../core/names.js";
import { recall, remember } from "../core/state.js";
import { goToItem, inbox } from "./items.js";
import { headline, subject } from "./words.js";

const NEWS_MILLISECONDS = 30 * 60_000;
const MOST_AT_ONCE = 3;

/** The switch, for the Settings dialog. */
export function notificationField() {
  return checkField(t("inbox.notify"), t("inbox.notify_help"), { name: "notifications", checked: isOn(), onchange: choose });
}

/** Announce each item as it joins the list, unless the reader is on this page. */
export function followNotifications() {
  let known = null;
  inbox.subscribe(({ items }) => {
    if (!items) return;
    // A history that is being read brings items by the dozen, and none of them is news.
    // Nor is a finding that an upgrade or a raised mark puts on a turn that was already seen.
    const isRecent = (at) => Date.now() - new Date(at) < NEWS_MILLISECONDS;
    const isNews = ({ id, at, finding }) => known && !known.has(id) && isRecent(at) && !finding?.seen;
    const news = items.filter(isNews);
    known ??= new Set();
    for (const { id } of items) known.add(id);
    if (!isOn() || document.hasFocus()) return;
    const isFirstOfItsTurn = (item) => item === news.find(({ event_id: turn }) => turn === item.event_id);
    for (const item of news.filter(isFirstOfItsTurn).slice(0, MOST_AT_ONCE)) notify(item);
  });
}

function notify(item) {
  const body = `${projectName(item.project)} · ${subject(item)}`;
  const notification = new Notification(headline(item), { body, tag: item.id }); // several tabs show it once
  notification.onclick = () => {
    window.focus();
    goToItem(item);
    notification.close();
  };
}

function isOn() {
  return recall("notifications", false, null) && window.Notification?.permission === "granted";
}

async function choose({ currentTarget: box }) {
  const isRefused = box.checked && (await window.Notification?.requestPermission()) !== "granted";
  if (isRefused) box.checked = false;
  remember("notifications", box.checked, null);
  toast(t(isRefused ? "inbox.notify_blocked" : "common.saved"), { kind: isRefused ? "error" : "info" });
}
