// The link that shows a route's trace on the map.

import { t } from "../core/i18n.js";
import { link } from "../core/links.js";

const CLEARED = ["view", "turn", "branch", "component", "inside", "revision", "file", "line", "review_branch", "review_session", "review_file"];

/** @param {string} route  such as "GET /api/items" */
export function traceLink(route) {
  const place = { ...Object.fromEntries(CLEARED.map((field) => [field, null])), trace: route };
  const props = { class: "trace-link small", title: t("reach.trace_help"), "aria-label": t("reach.trace_of", { route }) };
  return link(place, props, t("reach.trace"));
}
