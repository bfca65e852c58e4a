// The project's files that use one concept of the bank.

import { cachedGet } from "../core/cache.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pathLink } from "../core/links.js";

/** Resolves to {id, files, total}, or to {id, error}. */
export function loadConceptFiles(id) {
  return cachedGet("/api/knowledge/bank/files", { id }).then(
    (answer) => ({ id, ...answer }),
    (error) => ({ id, error }),
  );
}

/** Nothing where no file fits: most concepts leave no sign in a name, so that would not mean that none uses it. */
export function conceptFilesView({ files, total, error }) {
  if (error) return h("p", { class: "muted small" }, error.message);
  if (total === 0) return null;
  const more = total - files.length;
  return h(
    "section",
    { class: "bank-files stack" },
    h("h4", { class: "caption" }, t("bank.files")),
    files.map((path) => h("div", { key: path }, pathLink(path))),
    h("small", { class: "muted" }, more > 0 && `${t("bank.more_files", { count: more })} `, t("bank.files_basis")),
  );
}
