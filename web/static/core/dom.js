// Builds elements, and brings the page up to date without disturbing its reader.
//
// A view describes what it wants with h() and hands that to render(), as often as it likes. render() changes only
// what differs, so scroll, open folds, focus, typed text and the text selection all stay. It follows that an element
// made by h() may never reach the page: inside a handler use `event.currentTarget`, not a captured element.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set("svg g defs marker path rect circle line polyline polygon text tspan title".split(" "));
const USER_OWNED = new Set(["open", "style"]); // attributes that render() leaves as it finds them

/** What h() and memo() know about a node beyond its attributes: {key, handlers, mount, body, inputs, build}. */
const specs = new WeakMap();

/**
 * Make an HTML or SVG element. Children are nodes, text or arrays of them; null, undefined and booleans are skipped.
 * Strings are only ever set as text. `props` may be left out. They are attributes, except for:
 *   class    a string, or an array whose falsy items are dropped
 *   on...    a listener, such as `onclick`
 *   key      tells siblings apart between renders
 *   mount    called once with the element when it is on the page; render() then leaves its children alone
 * @param {string} tag
 * @returns {Element}
 */
export function h(tag, ...rest) {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = SVG_TAGS.has(tag) ? document.createElementNS(SVG_NAMESPACE, tag) : document.createElement(tag);
  const { key, mount, ...attributes } = props;
  const handlers = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) handlers[name.slice(2)] = value;
    else setAttribute(element, name, value);
  }
  adopt(element, { key, mount, handlers });
  for (const node of nodes(rest)) element.append(node);
  if (mount) queueMicrotask(() => element.isConnected && mount(element));
  return element;
}

/** Make `parent` hold these children, keeping every node that can be kept. */
export function render(parent, ...children) {
  const keyed = new Map();
  const plain = [];
  for (const node of parent.childNodes) {
    const key = specs.get(node)?.key;
    if (key === undefined) plain.push(node);
    else keyed.set(key, node);
  }
  const wanted = nodes(children).map((fresh) => {
    if (fresh.parentNode === parent) return fresh;
    const key = specs.get(fresh)?.key;
    if (key === undefined) return update(takeAlike(plain, fresh), fresh);
    const old = keyed.get(key);
    keyed.delete(key);
    return update(old, fresh);
  });
  arrange(parent, wanted);
}

/** A keyed child for render() that is built again only when one of `inputs` is no longer the same value. */
export function memo(key, inputs, build) {
  const placeholder = document.createComment("");
  specs.set(placeholder, { key, inputs, build });
  return placeholder;
}

/** A <details> whose `body()` is drawn only while it is open. `props.open` is its state at first. */
export function fold(props, summary, body) {
  const ontoggle = (event) => {
    drawBody(event.currentTarget);
    props.ontoggle?.(event);
  };
  const details = h("details", { ...props, ontoggle }, h("summary", summary), h("div", { class: "fold-body" }));
  specs.get(details).body = body;
  drawBody(details);
  return details;
}

/** Wrap `work` so that a burst of calls runs it once, `milliseconds` after the first. */
export function batched(work, milliseconds = 0) {
  let timer = null;
  return () => {
    timer ??= setTimeout(() => {
      timer = null;
      work();
    }, milliseconds);
  };
}

/** Whether a key is the page's own: not typed into a field, meant for a dialog or menu, held with a modifier, or dealt with. */
export function isShortcut(event) {
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
  return !isTaken && !event.target.closest("input, textarea, select, dialog, [role=menu]");
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== null && child !== undefined && child !== "" && typeof child !== "boolean")
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}

function setAttribute(element, name, value) {
  if (Array.isArray(value)) value = value.filter(Boolean).join(" ");
  if (typeof value === "boolean" && !name.startsWith("aria-")) value = value ? "" : null;
  if (value !== null && value !== undefined) element.setAttribute(name, value);
}

function adopt(element, spec) {
  specs.set(element, spec);
  for (const type in spec.handlers) element.addEventListener(type, dispatch);
}

function dispatch(event) {
  specs.get(event.currentTarget).handlers[event.type]?.(event);
}

function drawBody(details) {
  if (details.open) render(details.lastChild, specs.get(details).body());
}

/** Without a key, a node stands for the first unused sibling with the same tag and first class. */
function takeAlike(candidates, fresh) {
  const index = candidates.findIndex(
    (old) => old.nodeName === fresh.nodeName && old.classList?.[0] === fresh.classList?.[0],
  );
  return index < 0 ? undefined : candidates.splice(index, 1)[0];
}

/** The node to show for `fresh`: `old` brought up to date where possible. */
function update(old, fresh) {
  const spec = specs.get(fresh);
  if (spec?.build) return updateMemo(old, spec);
  if (old?.nodeName !== fresh.nodeName) return expandMemos(fresh);
  if (old.nodeType === Node.TEXT_NODE) return updateText(old, fresh.data);
  copyAttributes(old, fresh);
  adopt(old, spec ?? { handlers: {} });
  if (spec?.body) {
    update(old.firstChild, fresh.firstChild);
    drawBody(old);
  } else if (!spec?.mount) {
    render(old, [...fresh.childNodes]);
  }
  return old;
}

function updateMemo(old, { key, inputs, build }) {
  const before = specs.get(old)?.inputs;
  if (before?.length === inputs.length && before.every((input, index) => input === inputs[index])) return old;
  const element = update(old, build());
  Object.assign(specs.get(element), { key, inputs });
  return element;
}

function expandMemos(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_COMMENT);
  const placeholders = [];
  while (walker.nextNode()) placeholders.push(walker.currentNode);
  for (const placeholder of placeholders) placeholder.replaceWith(update(undefined, placeholder));
  return root;
}

/** Text that only grew is appended to, which keeps a selection inside it. */
function updateText(node, text) {
  if (!text.startsWith(node.data)) node.data = text;
  else if (text.length > node.length) node.appendData(text.slice(node.length));
  return node;
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !USER_OWNED.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !USER_OWNED.has(name)) old.setAttribute(name, value);
  }
}

/** Moving a node drops its focus and selection, so the one in use stays put and its siblings move around it. */
function arrange(parent, wanted) {
  const kept = new Set(wanted);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let cursor = parent.firstChild;
  for (const node of wanted) {
    if (node === cursor || (node.parentNode === parent && inUse(node))) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

function inUse(node) {
  return node.contains(document.activeElement) || node.contains(getSelection().anchorNode);
}
