"""`refs`: where a name occurs, and as what. Text finds the lines; the caller's resolution adds aliases."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from snapshot.context.answer import LIFT_THE_CAP, Answer, answer, count_fitting, fit
from snapshot.context.comments import name_for_language, removable_spans
from snapshot.context.hits import Hit, hits_on, matching_lines
from snapshot.context.request import Limits, Request, ResolvedName
from snapshot.context.walk import Walk
from snapshot.errors import UserError
from snapshot.languages import language_of, likely_spans_of, read_facts
from snapshot.languages.lexer import LineIndex, blank
from snapshot.roles import role_of
from snapshot.tokens import estimate_tokens

KINDS = ("definition", "call", "test", "import", "comment", "mention")

_PRECEDENCE = ("definition", "call", "test", "import", "mention", "comment")
_QUALIFIED_NAME = re.compile(r"[\w$-]{1,200}(?:(?:\.|::)[\w$-]{1,200}){0,10}")
_CALLED = re.compile(r"(?:!|\?\.|(?:::)?<[\w.,:\[\]<>&*? ]{0,120}>)? ?\(|![\[{]")
_CALLER = re.compile(r"(?:\bnew +|@|(?<![\w)\]])<)(?:\w+\.)*\Z")  # a constructor, a decorator or a JSX element
_DECLARER = re.compile(
    r"(?:\b(?:def|class|function\*?|fn|func|fun|const|let|var|val|static|mut)|# *define|\bfinal +[\w<>\[\], .]+) +\Z"
)
_ASSIGNED = re.compile(r" *(?::[^=]+)?=(?![=>])")
_OTHER_IMPORT = re.compile(r"\s*+(?:import|use|using|require(?:_relative|_once)?|include|source|@import|@use)\b")
_LONGEST_PREAMBLE = 30  # lines of annotations before a declaration's name
_LONGEST_IMPORT = 300


def run(request: Request, limits: Limits) -> Answer:
    if not _QUALIFIED_NAME.fullmatch(request.query):
        raise UserError("bad_name", "Give a name such as total or Cart.total; grep searches for other text.")
    walk = Walk(request.place, limits)
    name = request.query.replace("::", ".")
    resolved = request.resolve(name) if request.resolve else ResolvedName({}, lambda path, line: False)
    found = list(_references(name, walk.texts(), resolved))
    # The kinds take turns, so that a page holds some of each however many calls there are.
    turns = zip_longest(*([one for one in found if one[0] == kind] for kind in KINDS))
    wanted = request.window(len(found), "references", limits.max_results)
    page = [one for turn in turns for one in turn if one][wanted.start - 1 : wanted.stop - 1]
    count = count_fitting([hit.row(f"[{kind}] ") for kind, hit in page], limits.budget)
    shown = sorted(page[: count or 1], key=lambda one: KINDS.index(one[0]))
    counts = Counter(kind for kind, _ in found)
    body = fit([hit.row(f"[{kind}] ") for kind, hit in shown], limits.budget)[0]
    return answer(
        "refs",
        estimate_tokens("\n".join(hit.covered_row() for _, hit in shown) if count else body),
        body,
        notes=(", ".join(f"{counts[kind]} {kind}" for kind in KINDS if counts[kind]) or "no references", walk.note),
        rest=LIFT_THE_CAP if page and not count else "",
        next_offset=wanted.start + count if count and wanted.start + count <= len(found) else None,
        held_secrets=any(hit.redacted for _, hit in shown),
    )


def _references(qualified: str, texts: Iterable[tuple[str, str]], resolved: ResolvedName) -> Iterator[tuple[str, Hit]]:
    """A call that surely means a namesake is only a mention."""
    for path, text in texts:
        found: dict[int, tuple[str, Hit]] = {}
        aliases = resolved.aliases.get(path, {})
        for alias in set(aliases.values()):
            found |= {hit.line: (kind, hit) for kind, hit in _occurrences(alias, path, text) if hit.line in aliases}
        for kind, hit in _occurrences(qualified, path, text):
            is_other = kind in ("call", "test") and "." in qualified and resolved.means_another(path, hit.line)
            found[hit.line] = ("mention" if is_other else kind, hit)
        yield from (found[line] for line in sorted(found))


def _occurrences(qualified: str, path: str, text: str) -> Iterator[tuple[str, Hit]]:
    name = qualified.rpartition(".")[2]
    word = re.compile(rf"(?<!\w){re.escape(name)}(?![\w$])")
    if name in text and (hits := list(hits_on(matching_lines(word, text), word, path, text))):
        kinds = _Classifier(name_for_language(path, text), text, qualified, word).kinds_by_line()
        yield from ((kinds[hit.line], hit) for hit in hits)


class _Classifier:
    def __init__(self, path: str, text: str, qualified: str, word: re.Pattern[str]) -> None:
        self._text, self._word, self._is_qualified = text, word, "." in qualified
        self._is_code, self._is_test = bool(language_of(path)), role_of(path) == "test"
        self._spans = removable_spans(path, text) or likely_spans_of(path, text)
        self._code = blank(text, likely_spans_of(path, text)).split("\n")
        facts = read_facts(path, text)
        self._imports = {line for imported in facts.imports for line in self._statement_at(imported.line)}
        self._declared = {  # for each line that declares the name, whether it is the one asked for
            self._line_naming(symbol.start): f".{symbol.name}".endswith(f".{qualified}")
            for symbol in facts.symbols
            if word.fullmatch(symbol.name.rpartition(".")[2])
        }

    def kinds_by_line(self) -> dict[int, str]:
        """Where a line holds the name twice, the more telling use counts."""
        line_at, kinds = LineIndex(self._text).line_at, dict[int, str]()
        for match in self._word.finditer(self._text):
            line = line_at(match.start())
            kinds[line] = min(self._kind(match, line), kinds.get(line, "comment"), key=_PRECEDENCE.index)
        return kinds

    def _kind(self, match: re.Match[str], line: int) -> str:
        start, end = match.span()
        index = bisect_right(self._spans, start, key=lambda span: span.start) - 1
        inside = self._spans[index].kind if index >= 0 and start < self._spans[index].end else None
        if inside == "comment":
            return "comment"
        if not self._is_code:
            return "mention"
        before = self._text[max(start - 120, 0) : start].rpartition("\n")[2]
        after = self._text[end : end + 160].partition("\n")[0]
        declares = not inside and (line in self._declared or self._declares(before, after))
        if line in self._declared and not inside and self._declared[line]:
            return "definition"
        if line in self._imports or _OTHER_IMPORT.match(self._code[line - 1]):
            return "import"
        if declares and not self._is_qualified and not self._is_test:
            return "definition"
        if self._is_test:
            return "test"
        return "call" if not (inside or declares) and (_CALLED.match(after) or _CALLER.search(before)) else "mention"

    @staticmethod
    def _declares(before: str, after: str) -> bool:
        """Whether the line declares a variable or an inner function, which the list of symbols leaves out."""
        return bool(_DECLARER.search(before) if before else _ASSIGNED.match(after))

    def _line_naming(self, start: int) -> int:
        lines = enumerate(self._code[start - 1 : start + _LONGEST_PREAMBLE], start)
        return next((number for number, line in lines if self._word.search(line)), start)

    def _statement_at(self, first: int) -> range:
        """An import goes on while a bracket is open, unless that is the bracket of code around a `require()`."""
        depth = 0
        for number, line in enumerate(self._code[first - 1 : first + _LONGEST_IMPORT], first):
            depth += line.count("(") + line.count("{") - line.count(")") - line.count("}")
            if (depth <= 0 and not line.endswith("\\")) or re.search(r"(?:import|require)\(", line):
                return range(first, number + 1)
        return range(first, first + 1)
