"""Names in JavaScript and TypeScript, with ES modules and CommonJS, and in Vue and Svelte components."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import Brackets, top_level
from graph.uses.javascript_locals import script_locals
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Import, Symbol
from snapshot.languages import traits_of
from snapshot.languages.javascript import code_of
from snapshot.paths import stem_of
from snapshot.patterns import lazy

_FROM = (
    r"\b(?P<keyword>import|export)\s*+(?:type\s++(?!from\b))?(?P<default>(?!from\b)[\w$]++)?[\s,]*+"
    r"(?:(?P<star>\*)\s*+(?:as\s++(?P<namespace>[\w$]++))?|\{(?P<listed>[^{}]*+)\})?\s*+"
    r'(?:from\s*+(?P<module>" *+")|(?<=\})|(?<=\}\s)|(?<=\}\s\s))'
)
_REQUIRE = (
    r"\b(?:const|let|var|import)\s*+(?:(?P<whole>[\w$]++)|\{(?P<taken>[^{}]*+)\})\s*+=\s*+(?:require|await import)"
    r'\((?P<required>" *+")\)(?P<steps>(?:\.[\w$]++)*+)(?!\()'
)
_PASSED_ON = (
    r"(?:\bexport\s++default|\bexport\s*+=|\bmodule\.exports\s*+=)\s*+"
    r"(?:(?P<passed>[\w$]++)[ \t]*+(?=;|\n|\Z)|\{(?P<object>[\w$\s,:]*+)\})"
)
_STATEMENT = lazy(f"{_FROM}|{_REQUIRE}|{_PASSED_ON}")
_DEFAULT = lazy(
    r"(?:\bexport\s++default|\bmodule\.exports\s*+=)\s++(?:(?:async |abstract )?(?:function\b[ *]*+|class )"
    r"|(?:[\w$.]++\()++(?=[\w$]++\)))([\w$]++)"
)
_LISTED = lazy(r"(?:type\s++)?([\w$]++)(?:(?:\s++as\s++|\s*+:\s*+)([\w$]++))?")
_DECLARED = lazy(
    r"(?m)^(export\s++)?(?:(?:declare|async|abstract|const(?= enum)) )*+"
    r"(?:function\b[ *]*+|(?:class|const|let|var|interface|type|enum|namespace) ++)([\w$]++)"
)
_EXPORTS = lazy(r"(?m)^export\b")
_VARIABLE = lazy(
    r"(?m)^[ \t]*+(?:export )?(?:const|let|var) ++(?!enum\b)([\w$]++)(?! *+= *+(?:require|await import)\()"
)
_KEY_END = lazy(r" *+\??:|(?:<[^()\n]*>)?\([^()]*+\) *+(?::[^{};=\n]++[{;]|\{|(?<=\)):)")
_BEFORE_KEY = lazy(r"(?:[{},;(]|\b(?:readonly|private|public|protected|static|async|get|set)|[\w\])>\"] *+\n)\s*+\Z")
_LONGEST_COMMENT = 4000
_MARKUP_CODE = lazy(r"""<([A-Z][\w.]*+)|\s(?:[:@#]|v-)[\w:.-]*+="([^"]*+)"|\{\{?([^{}]*+)\}""")
_NOT_MARKUP = lazy(r"<(script|style)\b.*?</\1\s*>|<!--.*?-->", re.DOTALL)
_QUOTED = lazy(r"""'[^'\n]*+'|"[^"\n]*+"|`[^`]*+`|[()\[\]]""")


class JavaScriptNames(LanguageNames):
    separator = r"[?!]?\."
    word = "#?" + LanguageNames.word
    own_object = ("this",)
    needs_import = True
    has_open_types = False
    import_statement = lazy(rf"(?!export\s++default\s*+\{{)(?:{_FROM}|{_REQUIRE}|{_PASSED_ON})")

    def code(self, path: str, text: str) -> str:
        """A component's markup adds its tags and the expressions that it binds."""
        language = traits_of(path)
        code, pieces, done = code_of(language, text), list[str](), 0
        for match in _MARKUP_CODE.finditer(_NOT_MARKUP.sub(_spaces, text) if language.is_component else ""):
            start, end = match.span(match.lastindex or 0)
            pieces += (code[done : start - 1], ";", _QUOTED.sub(_spaces, text[start:end]))
            done = end
        return "".join(pieces) + code[done:]

    def neighbours(self, path: str) -> list[str]:
        return []

    def bindings(self, source: Source) -> Iterator[Binding]:
        brackets = Brackets(source.code) if "require" in source.code or "await import" in source.code else None
        for match in _STATEMENT.finditer(source.code):
            start, end = match.span("required" if match["required"] else "module")
            written = source.text[start + 1 : end - 1] if start >= 0 else ""
            module = Module(tuple(self.resolver.targets(source.path, Import(written)))) if written else None
            opening = brackets.around(match.start()) if brackets and match["required"] else -1
            scope = (opening, brackets.end_of(opening)) if brackets and opening >= 0 else None
            inside = match["keyword"] == "import" or bool(match["required"])
            for name, steps in _bound_names(match):
                yield Binding(name, module, steps, written, inside, not inside or bool(match["required"]), scope)
        named = _DEFAULT.findall(source.code)
        for name in [stem_of(source.path)] if traits_of(source.path).is_component else named:
            yield Binding("default", None, (name,), inside=False, exported=True)

    def is_exported(self, source: Source, name: str, *, by_wildcard: bool) -> bool:
        return name != "default" if by_wildcard else name not in _private_names(source.code)

    def variables(self, source: Source) -> Iterator[Symbol]:
        yield from top_level(source.code, _VARIABLE)
        if traits_of(source.path).is_component:
            yield Symbol(stem_of(source.path), "component", 1, source.facts.lines)

    def locals(self, source: Source) -> Iterator[Local]:
        return script_locals(source.code)

    def is_label(self, code: str, start: int, end: int) -> bool:
        if code.startswith(("={", '="'), end):  # an attribute in JSX
            return True
        if code.endswith("function ", 0, start):  # an overload, or a function that is named only for stack traces
            return True
        if not _KEY_END.match(code, end):
            return False
        earliest = max(start - _LONGEST_COMMENT, 0)
        previous_end = earliest + len(code[earliest:start].rstrip())  # a blanked comment may stand between
        return bool(_BEFORE_KEY.search(code, max(previous_end - len(" protected"), 0), start))


def _bound_names(match: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name that the statement binds, with the steps from its module to the thing."""
    steps = tuple(filter(None, (match["steps"] or "").split(".")))
    if whole := match["default"] or match["whole"]:
        # CommonJS hands over either one thing or the module's names.
        yield from [(whole, steps)] if steps else [(whole, ("default",)), (whole, ())]
    if match["star"]:
        yield match["namespace"] or "*", ()
    for name, alias in _LISTED.findall(match["listed"] or match["taken"] or ""):
        yield alias or name, (*steps, name)
    for key, value in _LISTED.findall(match["object"] or ""):
        yield key, (value or key,)
    if match["passed"]:
        yield "default", (match["passed"],)


@lru_cache(maxsize=32)
def _private_names(code: str) -> frozenset[str]:
    """What an ES module declares without `export`."""
    declared = _DECLARED.findall(code) if _EXPORTS.search(code) else []
    return frozenset(name for _, name in declared) - {name for exported, name in declared if exported}


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])
