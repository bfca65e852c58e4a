// What a component does, in the page's language.

import { language, t } from "../core/i18n.js";

/** From its facts where it has any; otherwise the words of the project, the user or a model. */
export function summaryOf({ facts, summary }) {
  return facts?.length ? facts.map(sentence).join(language.value === "zh" ? "" : " ") : summary;
}

function sentence({ kind, count, names }) {
  if (names.length === 0) return t(`parts.fact.${kind}`, { count });
  const list = language.value === "zh" ? names.join("、") : new Intl.ListFormat("en-GB").format(names);
  return t("parts.fact.routes_for", { count, names: list });
}
