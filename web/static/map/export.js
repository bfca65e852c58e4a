// Saves the picture as the page shows it. The page supplies the words and what stands out; the server draws the file.

import { postForFile } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { projectName } from "../core/names.js";
import { state } from "../core/state.js";
import { arrowLabel, boxLabel } from "./blueprint.js";
import { level } from "./source.js";

const EXTENSIONS = { svg: "svg", mermaid: "mmd" };

/** @param {"svg"|"mermaid"} format */
export async function savePicture(format, data, scene) {
  const file = await postForFile("/api/map/export", { ...level(), format, labels: labelsOf(data, scene) });
  const stem = ["architecture", ...data.trail.map(({ id }) => id)].join("-");
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${stem}.${EXTENSIONS[format]}` }).click();
  URL.revokeObjectURL(href);
}

function labelsOf({ layout, trail }, scene) {
  const shape = (id) => scene.components.get(id);
  const title = [projectName(state.project), ...trail.map(({ name }) => name)].join(" / ");
  const alongside = layout.alongside.map((id) => shape(id).name).join(", ");
  const when = state.revision ? t("map.revision", { number: state.revision }) : scene.before ? t("map.before") : "";
  return Object.fromEntries([
    ["the title", { name: title, note: when }],
    ["the footer", { text: alongside && `${t("map.alongside")} ${alongside}` }],
    ...layout.bands.map(({ layer }) => [`band ${layer}`, { name: t(`map.layer.${layer}`) }]),
    ...layout.apps.map(({ id }) => [id, { name: shape(id).name, note: shape(id).summary }]),
    ...scene.boxes.map(({ id }) => [id, boxLabel(shape(id), scene)]),
    ...scene.arrows.filter(scene.toneOf).map((arrow) => [`${arrow.source} ${arrow.target}`, arrowLabel(arrow, scene)]),
  ]);
}
