// The drawer's pins: the notebook's own, those suggested from the user's corrections, and the global ones.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { emptyState } from "../core/states.js";

/** The pins, and a field that adds one. */
export function pinsTab(drawer) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = event.currentTarget;
    if (await drawer.change("pin", { text: form.elements.pin.value })) form.reset();
  };
  const row = (text, ...actions) => h("li", { class: "card row" }, h("span", { class: "grow prose" }, text), actions);
  const button = (label, route, body) =>
    h("button", { class: "button small", onclick: () => drawer.change(route, body) }, t(label));
  const own = (text) => row(text, button("memory.unpin", "pin", { text, pinned: false }));
  const shared = (text) => row(text, h("span", { class: "tag" }, t("memory.scope.global")));
  const suggestion = ({ text, event_id: turn }) =>
    row(
      [text, link({ turn }, { class: "memory-turn" }, t("memory.show_turn"))],
      button("memory.pin", "pin", { text }),
      button("memory.dismiss", "suggestion/dismiss", { text }),
    );
  const { pins, global_pins: globalPins, suggested_pins: suggested = [] } = drawer.contents;
  const all = [...pins, ...globalPins];
  const field = { name: "pin", required: true, maxlength: 2000, autocomplete: "off" };
  return [
    h(
      "form",
      { class: "row memory-pin", onsubmit },
      h("input", { ...field, placeholder: t("memory.pin_example"), "aria-label": t("memory.pin") }),
      h("button", { class: "button primary" }, t("memory.pin")),
    ),
    all.length > 0 && h("ul", { class: "stack memory-pins" }, pins.map(own), globalPins.map(shared)),
    all.some((pin) => pin.includes("[redacted]")) && h("p", { class: "muted small" }, t("memory.pins_redacted")),
    all.length + suggested.length === 0 && emptyState(t("memory.no_pins"), t("memory.pins_help")),
    suggested.length > 0 && [
      h("h3", { class: "caption" }, t("memory.suggested")),
      h("ul", { class: "stack memory-suggested" }, suggested.map(suggestion)),
    ],
  ];
}
