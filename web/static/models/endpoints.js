// The saved endpoints, and the form that adds or edits one.

import { post } from "../core/api.js";
import { confirmDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { field } from "../core/fields.js";
import { errorText, t } from "../core/i18n.js";

const KINDS = ["chat", "embeddings"];
const TEST_TIMEOUT_MILLISECONDS = 40_000; // the server gives up after 30 s
const COMMON_ADDRESSES = [
  "https://api.openai.com/v1",
  "https://api.deepseek.com",
  "https://api.moonshot.ai/v1",
  "https://openrouter.ai/api/v1",
  "http://127.0.0.1:11434/v1",
];

/** @param {import("./settings.js").Section} section */
export function endpointGroups(section) {
  return KINDS.map((kind) => {
    const { data, editing } = section;
    const saved = data.models.filter((endpoint) => endpoint.kind === kind);
    const adding = editing?.kind === kind && !editing.id;
    const onclick = () => edit(section, { kind });
    return h(
      "section",
      { key: kind, class: ["stack", `models-${kind}`] },
      h(
        "header",
        { class: "row" },
        h("div", { class: "grow" }, h("h3", t(`models.kind.${kind}`)), muted(t(`models.kind_help.${kind}`))),
        h("button", { class: "button small", onclick }, t("models.add")),
      ),
      saved.map((endpoint) => (endpoint.id === editing?.id ? form(section) : row(endpoint, section))),
      adding && form(section),
      saved.length === 0 && !adding && h("p", { class: "models-none muted" }, t(`models.none.${kind}`)),
    );
  });
}

function row(endpoint, section) {
  const { id, model, base_url: address, active, has_key: hasKey } = endpoint;
  const button = (label, onclick, kind) => h("button", { class: ["button small", kind], onclick }, label);
  const toggle = () => section.change("/api/models/activate", { id, active: !active });
  const remove = async () => {
    const sure = await confirmDialog(t("models.delete_title"), t("models.delete_text", { model }), t("models.delete"));
    if (sure) section.change("/api/models/delete", { id });
  };
  const removeKey = async () => {
    const label = t("models.remove_key");
    if (await confirmDialog(label, t("models.remove_key_text", { model }), label)) {
      section.change("/api/models/remove_key", { id });
    }
  };
  return h(
    "div",
    { key: id, class: ["models-endpoint card stack", active && "active"] },
    h(
      "div",
      h("div", { class: "wrap" }, h("strong", model), active && h("span", { class: "tag good" }, t("models.in_use"))),
      muted(`${address} · ${t(hasKey ? "models.key_saved" : "models.no_key")}`),
    ),
    h(
      "div",
      { class: "wrap" },
      button(t(active ? "models.stop_using" : "models.use"), toggle),
      button(t("models.test"), () => test(section, id, { id })),
      button(t("models.edit"), () => edit(section, endpoint)),
      hasKey && button(t("models.remove_key"), removeKey),
      button(t("models.delete"), remove, "danger"),
    ),
    verdict(section.verdicts.get(id)),
  );
}

function form(section) {
  const { id, kind, base_url: address, model, has_key: hasKey } = section.editing;
  const fieldsOf = (element) => ({ id, kind, ...Object.fromEntries(new FormData(element)) });
  const input = (name, props) => h("input", { name, type: "text", autocomplete: "off", spellcheck: "false", ...props });
  const onsubmit = (event) => {
    event.preventDefault();
    save(section, fieldsOf(event.currentTarget));
  };
  const onTest = ({ currentTarget: { form: element } }) =>
    element.reportValidity() && test(section, "form", fieldsOf(element));
  const addressProps = { value: address, required: true, list: "model-addresses", mount: (box) => box.focus() };
  return h(
    "form",
    { key: `form ${id}`, class: "models-form card stack", onsubmit },
    field(t("models.address"), t("models.address_help"), input("base_url", addressProps)),
    h("datalist", { id: "model-addresses" }, COMMON_ADDRESSES.map((value) => h("option", { value }))),
    field(t("models.name"), "", input("model", { value: model, required: true })),
    field(t("models.key"), t(hasKey ? "models.key_kept" : "models.key_help"), input("api_key", { type: "password" })),
    verdict(section.verdicts.get("form")),
    h(
      "div",
      { class: "row" },
      h("button", { type: "button", class: "button", onclick: onTest }, t("models.test")),
      h("span", { class: "grow" }),
      h("button", { type: "button", class: "button", onclick: () => edit(section, null) }, t("common.cancel")),
      h("button", { class: "button primary" }, t("models.save")),
    ),
  );
}

function edit(section, endpoint) {
  section.editing = endpoint;
  section.verdicts.delete("form");
  section.draw();
}

async function save(section, fields) {
  try {
    await post("/api/models", fields);
  } catch (error) {
    section.verdicts.set("form", { message: error.message });
    return section.draw();
  }
  section.verdicts.delete(fields.id);
  section.editing = null;
  await section.reload();
}

async function test(section, key, fields) {
  const { verdicts } = section;
  if (verdicts.get(key)?.running) return;
  const running = { running: true };
  verdicts.set(key, running);
  section.draw();
  const outcome = await post("/api/models/test", fields, { timeout: TEST_TIMEOUT_MILLISECONDS }).then(
    (answer) => ({ ...answer, message: errorText(answer) }),
    ({ message }) => ({ message }),
  );
  if (verdicts.get(key) === running) verdicts.set(key, outcome); // unless the form has been closed since
  await section.reload();
}

function verdict(outcome) {
  if (!outcome) return null;
  const props = (...classes) => ({ key: "verdict", class: ["models-verdict", ...classes], role: "status" });
  if (outcome.running) return h("p", props("row muted small"), h("span", { class: "spinner" }), t("models.testing"));
  if (outcome.ok) return h("p", props("good small"), `✓ ${t("models.test_ok", outcome)}`);
  return h("p", props("notice bad"), outcome.message);
}

function muted(text) {
  return h("small", { class: "muted" }, text);
}
