// The command that resumes a session, as an item of its menu.

import { get } from "../core/api.js";
import { copyText, toast, toastError } from "../core/dialog.js";
import { t } from "../core/i18n.js";

/** An item for openMenu(). */
export function resumeAction({ session_id }) {
  const copy = ({ command }) => (command ? copyText(command) : toast(t("transcript.no_resume")));
  const run = () => get("/api/sessions/resume", { session_id }).then(copy, toastError);
  return { label: t("transcript.copy_resume"), run };
}
