// Pieces that the entries of this folder share.

import { h } from "../../core/dom.js";
import { language, t, tNodes } from "../../core/i18n.js";
import { pathLink } from "../../core/links.js";

const LONGEST_GIST = 60;

/** The text of `{en, zh}` in the reader's language. */
export function say(words) {
  return words[language.value];
}

/** A row of proof that quotes the reply. */
export function said(claim) {
  return [t("review.reply"), h("q", claim)];
}

/** A row of proof that links to a file. */
export function file(path) {
  return [t("review.file"), pathLink(path)];
}

/** The items as one run of text. */
export function listed(items) {
  return items.join(t("timeline.separator"));
}

/** A command cut to fit on a line. */
export function shortened(command) {
  const line = command.replace(/^cd \S+ && /, "").replace(/\s+/g, " ");
  return line.length > LONGEST_GIST ? `${line.slice(0, LONGEST_GIST)}…` : line;
}

/** "a.py:4 imports b.py", on a line of its own. */
export function importLine({ from, to, line }) {
  return h("div", tNodes("map.import_line", { from: pathLink(from, line), to: pathLink(to) }));
}
