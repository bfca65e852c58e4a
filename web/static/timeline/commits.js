// A turn's commits and its pull request.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pullRequestLink } from "../core/links.js";

const SHOWN = 5;

/** A section of the card. */
export function commitList({ commits, pull_request: address }) {
  if (!commits.length && !address) return null;
  const earlier = commits.slice(0, -SHOWN);
  const subjects = earlier.map(({ subject }) => subject).join("\n");
  return h(
    "ul",
    { key: "commits", class: "turn-commits" },
    earlier.length > 0 && h("li", { class: "muted", title: subjects }, t("review.commits.earlier", { count: earlier.length })),
    commits.slice(-SHOWN).map(commitRow),
    address && h("li", pullRequestLink(address)),
  );
}

function commitRow({ sha, subject, tied_by: tie }) {
  return h(
    "li",
    h("span", { class: "muted", title: t(`review.commits.help.${tie}`) }, t(`review.commits.tied_by.${tie}`)),
    sha && h("code", { title: sha }, sha.slice(0, 7)),
    h("span", { class: "grow clip", title: subject }, subject),
  );
}
