// What the highlighter knows of each language: its file names, comments, strings and keywords.

const DOUBLE = /"(?:\\.|[^"\\\n])*"/;
const SINGLE = /'(?:\\.|[^'\\\n])*'/;
const CHARACTER = /'(?:\\[^'\n]+|\\'|[^'\\\n])'/;
const BACKTICK = /`(?:\\[^]|[^`\\])*`/;
// An excerpt may begin inside a long string, so quotes that end a line open one only where a value is due.
const long = (quotes) =>
  new RegExp(`${quotes}(?:(?:(?!\\n)|(?<=[=(,:]\\s{0,40}\\w{0,2}${quotes}))[^]*?(?:${quotes}|$))?`);
const LONG = [long('"""'), long("'''")];

const HASH = /(?<![^\s])#.*/;
const BLOCK = /\/\*[^]*?(?:\*\/|$)/;
const REST_OF_BLOCK = /(?<![^\n])[ \t]+\*(?:\/| .*|(?=\n))/;
const SLASHES = [/(?<![:\\])\/\/.*/, BLOCK, REST_OF_BLOCK];
const ANNOTATION = /@[A-Za-z_][\w.]*/;
const VARIABLE = /\$\{?\w+\}?/;

const FLOW = "if else for while do switch case default break continue return";
const CLASSES = `${FLOW} class enum new this try catch finally throw static`;
const MEMBERS = `${CLASSES} abstract interface private protected public`;

const likeC = (names, keywords, more = {}) => ({
  names,
  keywords,
  comment: SLASHES,
  string: [DOUBLE, CHARACTER],
  ...more,
});
const likeShell = (names, keywords, more = {}) => ({
  names,
  keywords,
  comment: [HASH],
  string: [DOUBLE, SINGLE],
  ...more,
});

/** Words that stand for a value in most languages. */
export const CONSTANTS = new Set("true false null nil undefined True False None NULL nullptr".split(" "));

/**
 * `names` are extensions and whole file names. `comment`, `key`, `string` and `meta` list patterns without groups
 * that capture, and are tried in that order. With `anyCase`, keywords match in either case.
 */
export const LANGUAGES = [
  likeShell(
    "py pyi python",
    `and as assert async await break class continue def del elif else except finally for from global if import in is
     lambda nonlocal not or pass raise return try while with yield`,
    { string: [...LONG, DOUBLE, SINGLE, /\b[rbf]{1,2}(?=["'])/], meta: [ANNOTATION] },
  ),
  likeC(
    "js jsx mjs cjs ts tsx mts cts vue svelte astro javascript typescript",
    `${MEMBERS} as async await const declare delete export extends from function implements import in instanceof keyof
     let of readonly satisfies super type typeof var void yield`,
    { string: [DOUBLE, SINGLE, BACKTICK], meta: [ANNOTATION] },
  ),
  likeC("go", `${FLOW} chan const defer func go goto import interface map package range select struct type var`, {
    string: [DOUBLE, CHARACTER, /`[^`]*`/],
  }),
  likeC(
    "rs rust",
    `as async await break const continue crate dyn else enum fn for if impl in let loop match mod move mut pub ref
     return self static struct super trait type unsafe use where while`,
    { meta: [/#!?\[.*\]/] },
  ),
  likeC(
    "java kt kts scala groovy gradle kotlin",
    `${MEMBERS} boolean companion def double extends final fun implements import in instanceof int is long object
     override package record sealed super suspend throws trait val var void when`,
    { string: [LONG[0], DOUBLE, SINGLE], meta: [ANNOTATION] },
  ),
  likeC(
    "c h cc cpp cxx hpp hh m mm",
    `${MEMBERS} auto bool char const constexpr delete double extern float goto inline int long namespace override short
     sizeof struct template typedef typename union unsigned using virtual void`,
    { meta: [/#[a-z]+/] },
  ),
  likeC(
    "cs csharp",
    `${MEMBERS} as async await base bool const decimal double foreach get in init int internal is lock long namespace
     out override partial readonly record ref sealed set string struct typeof using var virtual void yield`,
  ),
  likeC(
    "php",
    `${MEMBERS} as const echo elseif extends final fn foreach function implements instanceof match namespace readonly
     require require_once trait use yield`,
    { comment: [...SLASHES, /#(?!\[).*/], string: [DOUBLE, SINGLE], meta: [VARIABLE] },
  ),
  likeShell(
    "rb rake gemspec gemfile rakefile ruby ex exs",
    `alias and begin break case class def defmodule defp do else elsif end ensure for if in module next not or private
     raise require rescue return self super then unless until when while yield`,
    { meta: [/@@?\w+/, /(?<![:\w]):\w+/] },
  ),
  likeC(
    "swift",
    `${MEMBERS} actor as async await defer extension func guard import in init is let override protocol self some
     struct throws var weak where`,
    { string: [LONG[0], DOUBLE], meta: [ANNOTATION] },
  ),
  likeC(
    "dart",
    `${CLASSES} abstract as async await const export extends factory final get implements import in is late mixin part
     required set super var void with yield`,
    { string: [...LONG, DOUBLE, SINGLE], meta: [ANNOTATION] },
  ),
  {
    names: "sql",
    keywords: `add alter and as asc begin between by cascade case check column commit constraint create default delete
      desc distinct drop else end exists foreign from group having if in index inner insert into is join key left like
      limit not null on or order primary references returning select set table then trigger union unique update values
      view when where with`,
    anyCase: true,
    comment: [/--.*/, BLOCK],
    string: [/'[^'\n]*'/],
  },
  likeShell(
    "sh bash zsh shell makefile mk",
    "case do done elif else esac exit export fi for function if in local return set then until while",
    { meta: [VARIABLE] },
  ),
  likeShell("dockerfile", "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM LABEL RUN USER VOLUME WORKDIR"),
  { names: "json jsonc jsonl", comment: SLASHES, key: [/"(?:\\.|[^"\\\n])*"(?=\s*:)/], string: [DOUBLE] },
  likeShell("yaml yml", "", { key: [/(?<![^\s])[\w./-]+(?=:(?:\s|$))/] }),
  likeShell("toml ini cfg tf", "", { key: [/(?<![^\s])[\w.-]+(?= *=)/], meta: [/(?<![^\n])\[.*\]/] }),
  {
    names: "css scss less",
    comment: [BLOCK],
    key: [/(?<![\w-])[\w-]+(?=: )/],
    string: [DOUBLE, SINGLE],
    meta: [/@[\w-]+/, /#[\da-fA-F]{3,8}\b/],
  },
  { names: "html htm xml svg csproj", comment: [/<!--[^]*?(?:-->|$)/], key: [/(?<=<\/?)[\w:.-]+/], string: [DOUBLE] },
  { names: "md markdown", string: [/`[^`\n]+`/], meta: [/(?<![^\n])#{1,6} .*/], prose: true },
];
