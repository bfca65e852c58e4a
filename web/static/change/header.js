// The review's header: what the change is, how much of it is viewed, and what can be copied from it.

import { get } from "../core/api.js";
import { copyText, toastError } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { lineCounts } from "../core/file-marks.js";
import { t, tNodes } from "../core/i18n.js";
import { pullRequestLink } from "../core/links.js";
import { showKeys } from "./keys.js";
import { closeReview } from "./open.js";

/** The children of the header. */
export function header(review) {
  const { change, subject, error } = review;
  const title = change?.title || subject.branch || t("change.title");
  const icon = (label, sign, onclick) =>
    h("button", { key: sign, class: "icon-button", title: label, "aria-label": label, onclick }, sign);
  return [
    h(
      "div",
      { class: "change-name" },
      h("h1", { class: "clip", title }, title),
      h("p", { class: "change-about clip muted small" }, change && about(change)),
    ),
    change && error && h("span", { class: "tag bad", role: "alert", title: error.message }, t("change.out_of_date")),
    change && actions(review),
    icon(t("change.keys"), "?", showKeys),
    icon(t("common.close"), "×", closeReview),
  ];
}

function about(change) {
  const { kind, name, branch, base, commits, uncommitted, merged, source, pull_request: url } = change;
  const names = { branch: h("code", name), base: h("code", base) };
  const facts = [
    kind === "session" && t("change.session"),
    kind === "session" ? branch && h("code", branch) : base ? tNodes("change.against", names) : names.branch,
    merged && t("change.merged"),
    source === "logs" && t("change.from_logs"),
    commits.length > 0 && t("change.commit_count", { count: commits.length }),
    uncommitted > 0 && t("change.uncommitted_count", { count: uncommitted }),
    change.additions + change.deletions > 0 && lineCounts(change).map((count) => [count, " "]),
    url && pullRequestLink(url),
  ];
  return facts.filter(Boolean).map((fact, index) => [index > 0 && " · ", fact]);
}

function actions(review) {
  const { files } = review.change;
  const viewed = files.filter((file) => file.viewed).length;
  const progress = { class: ["change-progress small", viewed === files.length ? "good" : "muted"], role: "status" };
  const layout = { class: "button change-layout", "aria-pressed": review.sideBySide, onclick: () => review.toggleSideBySide() };
  const describe = () => get("/api/change/description", review.subject).then(({ markdown }) => copyText(markdown), toastError);
  return h(
    "div",
    { class: "row" },
    files.length > 0 && h("span", progress, t("change.viewed_count", { viewed, total: files.length })),
    h("button", layout, t("change.side_by_side")),
    h("button", { key: "describe", class: "button", onclick: describe }, t("change.copy_description")),
    review.remarks.copyButton(),
  );
}
