// Draws the layout: boxes as HTML over one SVG of arrows.
//
// Only the geometry is stretched to fit the pane. Text keeps its size, and a box that gets small says less (map.css).

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { link } from "../core/links.js";
import { navigate, state } from "../core/state.js";
import { edgeBasis } from "./pieces.js";
import { sameEdge } from "./scene.js";
import { boxesOf, nameInFrame } from "./shapes.js";

const NARROW = 640; // below this, the names of the layers stand on end
const LABEL_ROOM = { wide: 50, narrow: 18 };
const STRETCH = { x: [0.38, 1.4], y: [0.68, 1.1] }; // beyond the least, the pane scrolls
const LARGEST_ZOOM = 1.25;
const ARROW_LABEL = { width: 100, height: 14 };
const BEND_RADIUS = 6;
const HEAD = { length: 8, halfWidth: 4 };
const TONES_FROM_BACK = ["faint", "rest", "in", "out", "lit", "gone", "new", "breach"];
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * How to stretch `layout` into `room`. `zoom` enlarges the text too, on a big screen.
 * @returns {{left: number, x: number, y: number, zoom: number}}
 */
export function fit(layout, room) {
  const labels = room.width < NARROW ? LABEL_ROOM.narrow : LABEL_ROOM.wide;
  const left = layout.bands.length > 0 ? labels : 0;
  const [x, y] = [(room.width - left) / layout.width, room.height / layout.height];
  const zoom = clamp(Math.min(x / STRETCH.x[1], y / STRETCH.y[1]), [1, LARGEST_ZOOM]);
  return { left, x: clamp(x / zoom, STRETCH.x) * zoom, y: clamp(y / zoom, STRETCH.y) * zoom, zoom };
}

/** The picture. Once it is on the page, position() gives its parts their places. */
export function blueprint(layout, scene, scale, attention) {
  const onkeydown = (event) => moveFocus(event, scene.boxes);
  return h(
    "div",
    { class: ["map-blueprint", scale.left === LABEL_ROOM.narrow && "narrow"], onkeydown },
    layout.bands.map(({ layer }) => h("span", { key: `band ${layer}`, class: "map-band" }, t(`map.layer.${layer}`))),
    layout.apps.map(({ id }) => frame(scene.components.get(id))),
    h("svg", { class: "map-arrows", "aria-hidden": true }, arrows(scene, scale, attention)),
    scene.boxes.map(({ id }) => box(scene.components.get(id), scene, attention)),
  );
}

/** Through the CSSOM, since the page's security policy refuses style attributes. */
export function position(element, layout, scale) {
  const pixels = (length) => `${Math.round(length)}px`;
  element.style.setProperty("--zoom", scale.zoom);
  element.style.width = pixels(scale.left + layout.width * scale.x - 1);
  element.style.height = pixels(layout.height * scale.y - 1);
  element.querySelectorAll(".map-band").forEach((label, index) => {
    const { y, height } = layout.bands[index];
    Object.assign(label.style, { top: pixels(y * scale.y), height: pixels(height * scale.y) });
  });
  for (const { id, x, y, width, height } of [...layout.apps, ...boxesOf(layout)]) {
    const [left, top] = onScreen([x, y], scale);
    const [right, bottom] = onScreen([x + width, y + height], scale);
    const place = { left: pixels(left), top: pixels(top), width: pixels(right - left), height: pixels(bottom - top) };
    Object.assign(boxElement(element, id)?.style ?? {}, place);
  }
}

/** The changes of state that open a component into its parts. */
export function opening(id) {
  return { inside: state.inside ? `${state.inside}/${id}` : id, component: null };
}

/** "3 changed" for a component that the turn touched. */
export function tally({ id }, scene) {
  const count = scene.changed.get(id);
  return count > 0 ? t("map.changed", { count }) : t("map.touched");
}

/** What a box says and how it stands out. One with no description gives its size. */
export function boxLabel(shape, scene) {
  const { id, summary, files } = shape;
  const name = nameInFrame(shape, scene.components);
  const tones = {
    new: scene.added.has(id),
    gone: scene.gone.has(id),
    changed: scene.changed.has(id),
    selected: state.component === id,
    dim: scene.isDim(id),
  };
  const note = tones.changed && !tones.new && !scene.before ? tally(shape, scene) : "";
  const about = summary?.replace(/[.。]$/, "") || (files.length > 0 ? t("common.files", { count: files.length }) : "");
  // News takes the place of the description, which counts today's routes and tables and may contradict it.
  return { name, note, text: scene.news(id) || about, tone: Object.keys(tones).find((tone) => tones[tone]) ?? "" };
}

/** The words on an arrow and how it stands out. */
export function arrowLabel(arrow, scene) {
  const tone = scene.toneOf(arrow);
  const hasRoom = arrow.points.some(([, y]) => y !== arrow.points[0][1]); // between neighbours in a row there is none
  return { name: arrow.kind === "http" && hasRoom && arrow.at_rest && arrow.weight > 1 ? edgeBasis(arrow) : "", tone };
}

function frame({ id, name, summary }) {
  const title = h("p", h("strong", name), h("small", { class: "muted" }, summary));
  return h("div", { key: id, class: "map-app", "data-component": id }, title);
}

function box(component, scene, attention) {
  const { id, kind, summary } = component;
  const { name, note, text, tone } = boxLabel(component, scene);
  const selected = state.component === id;
  const marks = [tone, selected && "selected"];
  const face = h(
    "button",
    {
      class: "map-face",
      "aria-pressed": selected,
      title: [name, summary].filter(Boolean).join("\n"),
      onclick: () => attention.select(selected ? null : id),
      ondblclick: () => component.can_open && navigate(opening(id)),
      onfocus: (event) => event.currentTarget.matches(":focus-visible") && attention.point(id),
      onblur: () => attention.point(null),
    },
    h("span", { class: "map-title" }, h("strong", name), note && h("small", note)),
    h("span", { class: "map-summary" }, scene.news(id) ? h("span", { class: scene.before ? "bad" : "warn" }, text) : text),
  );
  const label = t("map.open_named", { name });
  return h(
    "div",
    {
      key: id,
      class: ["map-box", kind, ...marks],
      "data-component": id,
      onpointerenter: () => attention.point(id),
      onpointerleave: attention.leave,
    },
    face,
    component.can_open && link(opening(id), { class: "map-open", title: label, "aria-label": label }, openIcon()),
  );
}

function openIcon() {
  return h("svg", { viewBox: "0 0 12 12" }, h("path", { d: "M7 1h4v4M11 1 7 5M5 11H1V7M1 11l4-4" }));
}

function arrows(scene, scale, attention) {
  const drawn = scene.arrows.map((arrow) => ({ arrow, ...arrowLabel(arrow, scene) })).filter(({ tone }) => tone);
  drawn.sort((a, b) => TONES_FROM_BACK.indexOf(a.tone) - TONES_FROM_BACK.indexOf(b.tone));
  return drawn.map(({ arrow, tone, name }) => {
    const { source, target, inferred } = arrow;
    const points = arrow.points.map((point) => onScreen(point, scale));
    const { line, head } = shape(points);
    const [from, to] = [source, target].map((id) => scene.components.get(id).name);
    const place = name && labelPlace(points, scene.boxes, scale);
    return h(
      "g",
      {
        key: `${source} ${target}`,
        class: ["map-arrow", tone, inferred && "inferred", sameEdge(arrow, attention.edge) && "selected"],
        "data-edge": `${source} ${target}`,
        onclick: () => attention.selectEdge({ source, target }),
        onpointerenter: attention.stay,
        onpointerleave: attention.leave,
      },
      h("title", `${from} → ${to} · ${edgeBasis(arrow)}`),
      h("path", { class: "target", d: line }),
      h("path", { class: "line", d: line }),
      h("polygon", { class: "head", points: head }),
      place && h("text", place, name),
    );
  });
}

/** Beside the tallest stretch, above its middle or else under a box. Nowhere, if a box would hide it. */
function labelPlace(points, boxes, scale) {
  const stretches = points.slice(1).map((point, index) => [points[index], point]);
  const rise = ([from, to]) => Math.abs(from[1] - to[1]);
  const [[from, to]] = stretches.sort((a, b) => rise(b) - rise(a));
  const [x, top, bottom] = [(from[0] + to[0]) / 2 + 8, Math.min(from[1], to[1]), Math.max(from[1], to[1])];
  const corners = boxes.map((box) => [onScreen([box.x, box.y], scale), onScreen([box.x + box.width, box.y + box.height], scale)]);
  const inTheWay = corners.filter(([[left], [right]]) => left < x + ARROW_LABEL.width && right > x);
  const isHidden = (y) => inTheWay.some(([[, above], [, below]]) => y > above && y - ARROW_LABEL.height < below);
  const first = top + Math.max((bottom - top) / 2 - 10, 16);
  const underBoxes = inTheWay.map(([, [, below]]) => below + ARROW_LABEL.height).filter((y) => y > top && y < bottom);
  const y = [first, ...underBoxes].find((each) => !isHidden(each));
  return y && { x, y };
}

/** A line with rounded bends that stops short of its tip, and the head that covers the rest. */
function shape(points) {
  const [before, tip] = points.slice(-2);
  const neck = towards(tip, before, Math.min(HEAD.length, distance(tip, before)));
  const corners = [...points.slice(0, -1), neck];
  const bends = corners.slice(1, -1).map((corner, index) => {
    const [previous, next] = [corners[index], corners[index + 2]];
    const radius = Math.min(BEND_RADIUS, distance(corner, previous) / 2, distance(corner, next) / 2);
    return `L${towards(corner, previous, radius)} Q${corner} ${towards(corner, next, radius)}`;
  });
  const [dx, dy] = tip[0] === before[0] ? [HEAD.halfWidth, 0] : [0, HEAD.halfWidth];
  return {
    line: `M${corners[0]} ${bends.join(" ")} L${neck}`,
    head: [tip, [neck[0] + dx, neck[1] + dy], [neck[0] - dx, neck[1] - dy]].join(" "),
  };
}

/** The arrow keys go to the nearest box that way. */
function moveFocus(event, boxes) {
  const here = boxes.find(({ id }) => id === event.target.closest(".map-box")?.dataset.component);
  if (!here || !(event.key in DIRECTIONS) || event.altKey || event.metaKey) return;
  const [dx, dy] = DIRECTIONS[event.key];
  const away = ({ x, y }) => Math.abs(x - here.x) + 10 * Math.abs(y - here.y);
  const ahead = boxes.filter(({ x, y }) => (x - here.x) * dx + (y - here.y) * dy > 0);
  const [nearest] = ahead.sort((a, b) => away(a) - away(b));
  if (nearest) boxElement(event.currentTarget, nearest.id).firstChild.focus();
  event.preventDefault();
}

function boxElement(parent, id) {
  return parent.querySelector(`[data-component="${CSS.escape(id)}"]`);
}

function onScreen([x, y], scale) {
  return [Math.round(scale.left + x * scale.x), Math.round(y * scale.y)];
}

function towards([x, y], [toX, toY], length) {
  return [x + Math.sign(toX - x) * length, y + Math.sign(toY - y) * length];
}

function distance([x, y], [toX, toY]) {
  return Math.abs(toX - x) + Math.abs(toY - y);
}

function clamp(value, [least, most]) {
  return Math.min(Math.max(value, least), most);
}
