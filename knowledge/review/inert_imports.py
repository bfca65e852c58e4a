"""Imports that look as if they ran when a file loads, and do not. A patch alone cannot show that, so files are read."""

from functools import cached_property

from graph.imports.node_configs import NodeConfigs
from knowledge.review.current_code import NO_HISTORY, CurrentCode
from snapshot.errors import UserError
from snapshot.facts import Import
from snapshot.languages import language_of, likely_spans_of, read_facts
from snapshot.languages.lexer import blank
from snapshot.languages.typescript_types import is_erased
from snapshot.paths import safe_path
from snapshot.roles import role_of
from snapshot.source import read_unredacted


class InertImports:
    def __init__(self, code: CurrentCode) -> None:
        self._code = code
        self._answers: dict[tuple[str, str], bool] = {}

    def holds(self, source: str, target: str, when: str) -> bool:
        """Whether the import was inert after the turn with this sort key, as far as today's files show."""
        code = self._code
        if role_of(source) == "test":
            return True
        link = next((link for link in code.links.get(source, ()) if link.target == target), None)
        if link and link.deferred:  # the patch did not show the block around it, unless a later turn moved it there
            return code.file_histories.get(source, NO_HISTORY).last_written <= when
        if (source, target) not in self._answers:
            self._answers[source, target] = self._is_erased(source, target) if link else self._is_quoted(source, target)
        return self._answers[source, target]

    def names_only_types(self, source: str, target: str, written: list[Import]) -> bool:
        """For statements that a turn wrote, which may since have been changed or removed."""
        if not self._erases_types(source):
            return False
        statements, types = self._leading_to(target, source, written), self._types_in(target)
        return bool(statements) and all(each.names and types.issuperset(each.names) for each in statements)

    def _is_erased(self, source: str, target: str) -> bool:
        if not self._erases_types(source):
            return False
        text, types = self._text(source), self._types_in(target)
        code = blank(text, likely_spans_of(source, text))
        statements = self._leading_to(target, source, list(self._code.snapshot.files[source].facts.imports))
        return bool(statements) and all(is_erased(code, each.line, types) for each in statements)

    def _is_quoted(self, source: str, target: str) -> bool:
        """Whether it stands in a docstring or a comment, as it may when a patch starts inside one."""
        text = self._text(source)
        passages = (text[start:end] for _, start, end in likely_spans_of(source, text))
        quoted = (read_facts(source, passage.strip("\"'`").partition("\n")[2]) for passage in passages)
        return any(
            target in self._code.resolver.targets(source, imported) for facts in quoted for imported in facts.imports
        )

    def _leading_to(self, target: str, source: str, imports: list[Import]) -> list[Import]:
        return [each for each in imports if not each.deferred and target in self._code.resolver.targets(source, each)]

    def _erases_types(self, path: str) -> bool:
        return language_of(path) == "typescript" and not self._configs.keeps_imports(path)

    def _types_in(self, path: str) -> set[str]:
        """A name may be declared both as a type and as a value, and then it is left out."""
        file = self._code.snapshot.files.get(path)
        symbols = file.facts.symbols if file else ()
        values = {symbol.name for symbol in symbols if symbol.kind not in ("interface", "type")}
        return {symbol.name for symbol in symbols} - values

    def _text(self, path: str) -> str:
        try:
            return read_unredacted(safe_path(self._code.root, path))
        except UserError:  # a file that has gone, or cannot be read, excuses no import
            return ""

    @cached_property
    def _configs(self) -> NodeConfigs:
        return NodeConfigs(self._code.snapshot.files)
