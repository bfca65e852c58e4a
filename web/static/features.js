// What the shell offers. A feature is one module, and one line in one of these lists.

import { openBank, searchBank } from "./ask/bank.js";
import { explainTyped, followSelection } from "./ask/selection.js";
import { searchBranches } from "./catch-up/cards.js";
import { searchTurns } from "./catch-up/search.js";
import { copyReport, stepThroughDiffs } from "./catch-up/summary.js";
import { followReview } from "./change/view.js";
import { openContext } from "./context/panel.js";
import { t } from "./core/i18n.js";
import { switchLanguage } from "./core/settings.js";
import { followGuide } from "./files/guide.js";
import { searchFiles } from "./files/search.js";
import { listenForInbox, openInbox } from "./inbox/dialog.js";
import { followInbox } from "./inbox/items.js";
import { followNotifications } from "./inbox/notifications.js";
import { followRules } from "./map/rules.js";
import { openMemory, searchNotes } from "./memory/drawer.js";
import { openDiscovery } from "./projects/discovery.js";
import { openDoctor } from "./projects/doctor.js";
import { searchMarks } from "./review/marks.js";
import { followFindings } from "./review/unseen.js";
import { followAskedSettings, openSettings } from "./settings/dialog.js";
import { goToView } from "./shell/views.js";
import { openSystem, searchSystem } from "./system/dialog.js";
import { openUsage } from "./usage/dialog.js";

/** Buttons at the right of the header: {label(), run()}. */
export const HEADER_BUTTONS = [
  { label: () => t("memory.title"), run: () => openMemory() },
  { label: () => t("usage.title"), run: openUsage },
  { label: () => t("settings.title"), run: () => openSettings() },
];

/** Commands of the Ctrl-K palette: {label(), run()}. */
export const COMMANDS = [
  { label: () => t("inbox.title"), run: openInbox },
  { label: () => t("memory.ask"), run: () => openMemory("ask") },
  { label: () => t("memory.open"), run: () => openMemory() },
  { label: () => t("ask.command"), run: explainTyped },
  { label: () => t("bank.browse"), run: () => openBank() },
  { label: () => t("bank.practise"), run: () => openBank(null, { practice: true }) },
  { label: () => t("catch_up.step"), run: stepThroughDiffs },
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
  followGuide,
  followFindings,
  followSelection,
  followReview,
  followRules,
  followAskedSettings,
];
