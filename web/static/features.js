// What the shell offers. A feature is one module, and one line in one of these lists.

import { explainTyped, followSelection } from "./ask/selection.js";
import { searchBranches } from "./catch-up/cards.js";
import { copyReport, stepThroughDiffs } from "./catch-up/summary.js";
import { t } from "./core/i18n.js";
import { lazy } from "./core/lazy.js";
import { askedSetting, switchLanguage } from "./core/settings.js";
import { onceSet } from "./core/state.js";
import { listenForInbox, openInbox } from "./inbox/dialog.js";
import { followInbox } from "./inbox/items.js";
import { followNotifications } from "./inbox/notifications.js";
import { searchMarks } from "./review/marks.js";
import { followFindings } from "./review/unseen.js";
import { goToView } from "./shell/views.js";

const { openBank, searchBank } = lazy(() => import("./ask/bank.js"));
const { searchTurns } = lazy(() => import("./catch-up/search.js"));
const { followReview } = lazy(() => import("./change/view.js"));
const { openContext } = lazy(() => import("./context/panel.js"));
const { followGuide } = lazy(() => import("./files/guide.js"));
const { searchFiles } = lazy(() => import("./files/search.js"));
const { openMemory, searchNotes } = lazy(() => import("./memory/drawer.js"));
const { openDiscovery } = lazy(() => import("./projects/discovery.js"));
const { openDoctor } = lazy(() => import("./projects/doctor.js"));
const { openSettings, showSetting } = lazy(() => import("./settings/dialog.js"));
const { openSystem, searchSystem } = lazy(() => import("./system/dialog.js"));
const { openUsage } = lazy(() => import("./usage/dialog.js"));

/** Buttons at the right of the header: {label(), run()}. */
export const HEADER_BUTTONS = [
  { label: () => t("memory.title"), run: () => openMemory() },
  { label: () => t("usage.title"), run: openUsage },
  { label: () => t("settings.title"), run: () => openSettings() },
];

/** Commands of the Ctrl-K palette: {label(), run()}, and the `key` that does the same on the page. */
export const COMMANDS = [
  { label: () => t("inbox.title"), run: openInbox, key: "I" },
  { label: () => t("memory.ask"), run: () => openMemory("ask") },
  { label: () => t("memory.open"), run: () => openMemory() },
  { label: () => t("ask.command"), run: explainTyped, key: "E" },
  { label: () => t("bank.browse"), run: () => openBank() },
  { label: () => t("bank.practise"), run: () => openBank(null, { practice: true }) },
  { label: () => t("catch_up.step"), run: stepThroughDiffs, key: "D" },
  { label: () => t("catch_up.copy_command"), run: copyReport },
  { label: () => t("context.open"), run: openContext },
  { label: () => t("projects.title"), run: openDiscovery },
  { label: () => t("doctor.command"), run: openDoctor },
  { label: () => t("palette.open_settings"), run: () => openSettings() },
  { label: () => t("models.open_settings"), run: () => openSettings("models") },
  { label: () => t("palette.show_architecture"), run: () => goToView("architecture") },
  { label: () => t("palette.show_files"), run: () => goToView("files") },
  { label: () => t("system.open"), run: () => openSystem() },
  { label: () => t("usage.open"), run: openUsage },
  { label: () => t("shell.switch_language"), run: switchLanguage },
];

/** What else the palette searches: {label(), search(query)}, which resolves to [{label, detail?, run()}]. */
export const SEARCHES = [
  { label: () => t("catch_up.branches"), search: searchBranches },
  { label: () => t("palette.files"), search: searchFiles },
  { label: () => t("system.title"), search: searchSystem },
  { label: () => t("catch_up.turns"), search: searchTurns },
  { label: () => t("review.marks"), search: searchMarks },
  { label: () => t("bank.title"), search: searchBank },
  { label: () => t("memory.title"), search: searchNotes },
];

/** Called once, as soon as the page has a project. */
export const SERVICES = [
  followInbox,
  followNotifications,
  listenForInbox,
  () => onceSet(["file"], followGuide),
  followFindings,
  followSelection,
  () => onceSet(["review_branch", "review_session"], followReview),
  () => askedSetting.subscribe(({ name }) => showSetting(name)),
];
