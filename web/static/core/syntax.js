// Colours source code. It cuts lines into tokens by the table of languages, and builds elements from those.

import { h } from "./dom.js";
import { CONSTANTS, LANGUAGES } from "./syntax-languages.js";

const KINDS = ["comment", "key", "string", "meta"];
const NUMBER_OR_NAME = String.raw`(?<number>\b\d\w*(?:\.\d\w*)?)|(?<name>[A-Za-z_$][\w$]*)`;
const LONGEST_COLOURED_LINE = 2000; // a longer one is minified, and slow to match

const GRAMMARS = new Map(
  LANGUAGES.flatMap((language) => {
    const grammar = compile(language);
    return language.names.split(" ").map((name) => [name, grammar]);
  }),
);

/** @typedef {{kind: ?string, text: string, names?: object[]}} Token  an identifier is a token of its own, of the kind "name" */

/**
 * The tokens of each of these consecutive lines. Those of an unknown language have no kind.
 * @param {string[]} lines
 * @param {string} name  a file's path, or a language's name
 * @returns {Token[][]}
 */
export function tokenize(lines, name) {
  const grammar = GRAMMARS.get(name.split(/[./]/).at(-1).toLowerCase());
  if (!grammar || lines.some((line) => line.length > LONGEST_COLOURED_LINE)) {
    return lines.map((text) => [{ kind: null, text }]);
  }
  const source = lines.join("\n");
  const rows = [[]];
  const add = (kind, text) => {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) rows.push([]);
      if (part) rows.at(-1).push({ kind, text: part });
    }
  };
  let end = 0;
  for (const match of source.matchAll(grammar.pattern)) {
    add(null, source.slice(end, match.index));
    add(kindOf(match, grammar), match[0]);
    end = match.index + match[0].length;
  }
  add(null, source.slice(end));
  return rows;
}

/** Children for h(). `drawName(token)` draws each token that carries `names`, such as a link to what it means. */
export function drawTokens(tokens, drawName = ({ text }) => text) {
  const children = [];
  for (const token of tokens) {
    const { kind, text, names } = token;
    const content = names ? drawName(token) : text;
    const child = kind && kind !== "name" ? h("span", { class: `syntax-${kind}` }, content) : content;
    if (typeof child === "string" && typeof children.at(-1) === "string") children[children.length - 1] += child;
    else children.push(child);
  }
  return children;
}

function compile(language) {
  const group = (kind) => `(?<${kind}>${language[kind].map((pattern) => pattern.source).join("|")})`;
  const groups = KINDS.filter((kind) => language[kind]).map(group);
  return {
    pattern: new RegExp([...groups, ...(language.prose ? [] : [NUMBER_OR_NAME])].join("|"), "g"),
    keywords: new Set(language.keywords?.split(/\s+/)),
    anyCase: language.anyCase,
  };
}

function kindOf({ groups, index, input }, { keywords, anyCase }) {
  const { name } = groups;
  if (!name) return KINDS.find((kind) => groups[kind]) ?? "number";
  if (input[index - 1] === ".") return "name";
  if (keywords.has(anyCase ? name.toLowerCase() : name)) return "keyword";
  return CONSTANTS.has(name) ? "number" : "name";
}
