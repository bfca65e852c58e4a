"""Names in PHP: `use` lines and their aliases, qualified names, traits, and typed variables and properties."""

import re
from collections import defaultdict
from collections.abc import Iterator

from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import Brackets
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Import
from snapshot.languages import braces
from snapshot.languages.php_imports import namespaces
from snapshot.languages.php_spans import spans
from snapshot.patterns import lazy

_QUALIFIED = lazy(r"(?<![\w\\])((?:\w*+\\)++)(\w++)")
_TYPED = lazy(
    r"(?<![\w$])(?P<field>(?:public|protected|private|readonly)\s++)*+\??\s*?(?P<type>[A-Z]\w*+|self)(?:\|null)?"
    r"\s++&?(?P<name>\$\w++)"
)
_CONSTRUCTED = lazy(r"(?P<name>\$\w++(?:->\w++)?)\s*+=\s*+new\s++(?P<type>\w++)")
_ASSIGNED = lazy(r"\$\w++(?= *+=(?![=>])(?! *+new\b))")
_BASES = lazy(r"\b(?:extends|implements|use)\s([\w\s,]++)")


class PhpNames(LanguageNames):
    separator = r"::|\??->"
    own_object = ("$this", "self", "static")
    parent_object = ("parent",)
    has_open_types = False
    import_statement = lazy(r"(?m)^(?:<\?php\s++)?(?:use\s[^;]*+|namespace\s[^;{]*+)")

    def code(self, path: str, text: str) -> str:
        """A qualified name keeps only its last word, which `bindings` binds at that place alone."""
        return _QUALIFIED.sub(lambda found: " " * len(found[1]) + found[2], super().code(path, text))

    def bindings(self, source: Source) -> Iterator[Binding]:
        script = braces.Source(source.text, spans(source.text))
        for namespace in namespaces(script):
            for alias, name in namespace.aliases.items():
                yield self._binding(source.path, alias, name)
            for found in _QUALIFIED.finditer(script.code, namespace.start, namespace.end):
                yield self._binding(source.path, found[2], namespace.whole_name(found[0]))._replace(scope=found.span(2))

    def locals(self, source: Source) -> Iterator[Local]:
        """A typed one is declared at the offset of its type, since a qualified name is bound only there."""
        brackets, size = Brackets(source.code), len(source.code)
        typed: dict[str, list[Local]] = defaultdict(list)
        for found in _TYPED.finditer(source.code):
            name, at = found["name"], found.start("type")
            typed[name].append(Local(name, brackets.around(at), brackets.scope_end(at), found["type"], at))
            if found["field"]:
                block = brackets.around(at)
                body = brackets.around(block) if source.code[block] == "(" else block  # a constructor's parameter
                yield Local(
                    f".{name[1:]}", source.code.rfind("class ", 0, body), brackets.end_of(body), found["type"], at
                )
        yield from (local for named in typed.values() for local in named)
        for found in _ASSIGNED.finditer(source.code):
            name, at = found[0], found.start()
            if not any(one.start <= at <= one.end for one in typed.get(name, ())):
                # It holds only after its statement, so `$row = $row->next()` reads the earlier one.
                yield Local(name, source.code.find(";", at), brackets.scope_end(at), at=at)
        for found in _CONSTRUCTED.finditer(source.code):
            name, at = found["name"], found.start("type")
            if name.startswith("$this->"):
                yield Local(name.replace("$this->", "."), 0, size, found["type"], at)
            else:
                yield Local(name, at, brackets.scope_end(at), found["type"], at)

    def names_fields_apart(self, path: str) -> bool:
        return True

    def bases(self, header: str) -> list[str]:
        """Traits come first, since their members hide inherited ones."""
        lists = reversed(_BASES.findall(re.split(r"\bfunction\b", header, maxsplit=1)[0]))
        return [name for names in lists for name in re.findall(r"\w+", names)]

    def _binding(self, path: str, alias: str, name: str) -> Binding:
        resolver = self.resolver.for_file(path)
        files = resolver.targets(path, Import(name)) if resolver else []
        return Binding(alias, Module(tuple(files)), (name.rpartition(".")[2],), name)
