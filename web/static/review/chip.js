// A small chip whose detail shows on hover or keyboard focus, and the row that holds such chips.

import { h } from "../core/dom.js";

/** The row, or nothing when it would be empty. A chip's detail opens under it. */
export function chipRow(...chips) {
  const shown = chips.flat().filter(Boolean);
  return shown.length > 0 && h("div", { key: "chips", class: "chip-row wrap" }, shown);
}

/** `props` go to the chip, which is a button if they hold `onclick`. */
export function detailedChip({ key, class: name, ...props }, label, detail) {
  const tip = h("span", { class: "chip-detail", "aria-hidden": true }, detail);
  const description = [...tip.children].map((line) => line.textContent).join(". ");
  const chip = { class: ["chip", name], tabindex: 0, "aria-description": description, ...props };
  return h("span", { key, class: "detailed-chip" }, h(props.onclick ? "button" : "span", chip, label), tip);
}
