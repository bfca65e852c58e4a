// Who uses a symbol, read from the server when it comes on show.

import { cachedGet } from "../core/cache.js";
import { fold, h, render } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { breakable, link } from "../core/links.js";
import { keepPlace } from "../core/name-links.js";
import { errorState, loadingState } from "../core/states.js";

const SHORT_LIST = 6; // files
const MOST_NAMED = 3; // a file with more places shows only their numbers

/** The places that use the symbol `name` of the file `path`. Back from one of them leads to the line `start`. */
export function userList(path, name, start) {
  const props = { class: "users", "data-path": path, "data-name": name, "data-start": start };
  return h("div", { key: `users ${name} ${language.value}`, ...props, mount: load });
}

/** Read every list under `root` again. */
export function refreshUsers(root) {
  for (const list of root.querySelectorAll(".users")) load(list);
}

async function load(element) {
  const { path, name, start } = element.dataset;
  if (!element.firstChild) render(element, loadingState());
  try {
    const answer = await cachedGet("/api/symbol", { file: path, name });
    const { used_in: sure, may_be_used_in: unsure, total } = answer;
    const leave = () => keepPlace(path, start);
    render(
      element,
      sure.length + unsure.length === 0 && h("p", { class: "muted" }, t("guide.no_users")),
      group(t("guide.used_in", { name, count: total }), sure, leave),
      group(t("guide.may_be_used_in", { name, count: unsure.length }), unsure, leave),
    );
  } catch (error) {
    const isUnread = error.code === "symbol_not_found"; // as in a file that only a worktree has
    render(element, isUnread ? null : errorState(error, () => load(element)));
  }
}

function group(title, places, onclick) {
  const place = ({ path, line, symbol }, _, all) => {
    const label = `${(all.length <= MOST_NAMED && symbol) || ""}:${line}`;
    return link({ file: path, line }, { class: "path", title: symbol, onclick }, label);
  };
  const row = ([path, lines]) => h("li", { key: path }, h("span", { class: "mono muted" }, breakable(path)), lines.map(place));
  const files = [...Map.groupBy(places, ({ path }) => path)];
  const rest = files.slice(SHORT_LIST);
  return (
    files.length > 0 && [
      h("h4", title),
      h("ul", files.slice(0, SHORT_LIST).map(row)),
      rest.length > 0 && fold({ class: "rest" }, t("common.show_more", { count: rest.length }), () => h("ul", rest.map(row))),
    ]
  );
}
