// The two filters that need typing: a file or folder, and a range of days.

import { get, latest } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { batched, h } from "../core/dom.js";
import { field } from "../core/fields.js";
import { chosenFilters, setFilters } from "../core/filters.js";
import { localDay, t } from "../core/i18n.js";
import { state } from "../core/state.js";

/** Ask for any part of a path, suggesting the project's files and folders. One that has since been deleted can still be typed. */
export function askForFile() {
  const newest = latest();
  let [suggestions, problem] = [[], null];
  const suggest = batched(async () => {
    try {
      [suggestions, problem] = [await newest(pathsLike(panel.element.querySelector("input").value.trim())), null];
    } catch (error) {
      problem = error.message;
    }
    panel.redraw();
  }, 120);
  const input = { name: "file", value: chosenFilters().path ?? chosenFilters().file, list: "filter-paths", oninput: suggest };
  const fields = () => [
    inputField(t("filter.file_label"), { ...input, autofocus: true, autocomplete: "off", spellcheck: "false" }),
    h(
      "datalist",
      { id: "filter-paths" },
      suggestions.map((value) => h("option", { value })),
    ),
    problem && h("p", { class: "notice bad" }, problem),
  ];
  const panel = openForm("filter.file_title", fields, ({ file }) => ({ path: withinProject(file.trim()), file: null }));
}

/** Ask for a first and a last day, in the browser's time zone. Either may be left open. */
export function askForDays() {
  const { since, until } = chosenFilters();
  const keepInOrder = ({ currentTarget: { form } }) => {
    form.last.setCustomValidity(form.last.value && form.last.value < form.first.value ? t("filter.days_reversed") : "");
  };
  const day = (name, time) => ({ name, type: "date", max: "9999-12-31", value: time && localDay(time) });
  const fields = () => [
    inputField(t("filter.first_day"), { ...day("first", since), oninput: keepInOrder, autofocus: true }),
    inputField(t("filter.last_day"), { ...day("last", until), oninput: keepInOrder }),
  ];
  const moment = (date, time) => date && new Date(`${date}T${time}`).toISOString();
  openForm("filter.days_title", fields, ({ first, last }) => ({
    since: moment(first, "00:00"),
    until: moment(last, "23:59:59.999"),
  }));
}

/** A pasted path may be absolute, or have the slashes of Windows. */
function withinProject(typed) {
  const [path, root] = [typed, `${state.project}/`].map((text) => text.replaceAll("\\", "/"));
  return (path.startsWith(root) ? path.slice(root.length) : path).replace(/^\.\//, "");
}

async function pathsLike(text) {
  const { results } = text ? await get("/api/file_search", { q: text }) : { results: [] };
  const files = results.filter(({ symbol }) => !symbol).map(({ path }) => path);
  const folders = files.map((path) => path.slice(0, path.lastIndexOf("/") + 1));
  return [...new Set([...folders.filter((folder) => folder.toLowerCase().includes(text.toLowerCase())), ...files])];
}

function inputField(label, props) {
  return field(label, "", h("input", props));
}

/** `read(values)` turns the form's values into filters. Empty values lift them. */
function openForm(title, fields, read) {
  const body = (panel) => {
    const apply = (form, valueOf) => {
      setFilters(read(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, valueOf(value)]))));
      panel.close();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      apply(event.currentTarget, String);
    };
    const lift = (event) => apply(event.currentTarget.form, () => "");
    return h(
      "form",
      { class: "stack", onsubmit },
      fields(),
      h(
        "div",
        { class: "actions" },
        h("button", { class: "button", type: "button", onclick: lift }, t("filter.lift")),
        h("button", { class: "button primary" }, t("filter.apply")),
      ),
    );
  };
  return openDialog({ name: "narrow", title: () => t(title), body });
}
