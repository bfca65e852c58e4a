"""What is known about a selection without a model: the bank's entries, and the project's own facts in words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from graph.components.architecture import Component
from graph.navigation import importers
from graph.system.model import Route, Setting, Table
from knowledge.bank import Entry
from knowledge.bank.entry import Bilingual
from knowledge.explain import names
from knowledge.explain.definitions import definitions_named
from knowledge.explain.symbol_details import SymbolDetails
from knowledge.map.project_map import ProjectMap
from knowledge.store.file_history import FileTurn
from knowledge.store.inferences import Term
from snapshot.facts import ProjectFile, Symbol
from snapshot.text import shorten

_MOST_OF_A_KIND = 5
_NAMES_LISTED = 5
_PROMPT_WIDTH = 120
_PHRASES = {
    "defined": Bilingual("Defined in {path}, line {line} ({kind}).", "定义于 {path} 第 {line} 行（{kind}）。"),
    "declared": Bilingual("Declared in {path}.", "声明于 {path}。"),
    "handled_by": Bilingual("Handled by {names}.", "由 {names} 处理。"),
    "guarded_by": Bilingual("Guarded by {names}.", "受 {names} 保护。"),
    "columns": Bilingual("Columns: {names}.", "列：{names}。"),
    "part_of": Bilingual("Part of {names}.", "属于 {names}。"),
    "defines": Bilingual("Defines {names}.", "定义了 {names}。"),
    "imports": Bilingual("Imports {names}.", "导入了 {names}。"),
    "imported_by": Bilingual("Imported by {names}.", "被 {names} 导入。"),
    "holds": Bilingual("Holds {names}.", "包含 {names}。"),
    "depends_on": Bilingual("Depends on {names}.", "依赖 {names}。"),
    "used_by": Bilingual("Used by {names}.", "被 {names} 使用。"),
    "folder": Bilingual("A folder. Files in it: {count}.", "包含 {count} 个文件的文件夹。"),
    "deleted": Bilingual("Deleted on {day}, in the turn “{prompt}”.", "于 {day} 在“{prompt}”这一轮中被删除。"),
    "gone": Bilingual(
        "No longer there. Last changed in the turn “{prompt}”.", "已不存在。最后在“{prompt}”这一轮中被修改。"
    ),
    "more": Bilingual("{names} and {count} more", "{names} 及另外 {count} 项"),
    "comma": Bilingual(", ", "、"),
}
_KINDS_IN_CHINESE = {
    "candidate": "疑似符号",
    "class": "类",
    "constant": "常量",
    "constructor": "构造函数",
    "enum": "枚举",
    "extension": "扩展",
    "function": "函数",
    "interface": "接口",
    "macro": "宏",
    "method": "方法",
    "mixin": "混入",
    "module": "模块",
    "namespace": "命名空间",
    "property": "属性",
    "struct": "结构体",
    "type": "类型",
    "variable": "变量",
}


@dataclass(frozen=True)
class Reference:
    kind: Literal["concept", "file", "folder", "deleted", "symbol", "route", "table", "setting", "component", "term"]
    title: str
    text: str
    id: str | None = None  # of a concept or a component
    path: str | None = None
    line: int | None = None
    inferred: bool = False  # a model wrote some of it, about this project
    details: SymbolDetails | None = None  # only for the local reader; added last, and never part of a prompt


def concept(entry: Entry, language: str) -> Reference:
    return Reference("concept", entry.term.in_language(language), entry.summary.in_language(language), entry.id)


def terms_in(text: str, glossary: Sequence[Term]) -> list[Reference]:
    named = [one for one in glossary if names.has_term(text, one.term)]
    return [Reference("term", one.term, one.meaning, inferred=True) for one in named[:_MOST_OF_A_KIND]]


@dataclass(frozen=True)
class ProjectFacts:
    code: ProjectMap
    language: str

    def named_in(self, text: str, near: Collection[str]) -> list[Reference]:
        """`near` holds the files that the text was shown with."""
        snapshot = self.code.snapshot
        symbols, files = names.symbols_in(text, snapshot, near), names.files_in(text, snapshot, near)
        unlisted = [] if files else names.unlisted_names_in(text, [symbol.name for _, symbol in symbols])
        values = [one for name in unlisted for one in definitions_named(name, self.code, near, names.MOST_NAMESAKES)]
        symbols += [(snapshot.files[one.path], Symbol(*one[1:])) for one in values if one.path in snapshot.files]
        return [
            *(self.symbol(*pair) for pair in symbols[:_MOST_OF_A_KIND]),
            *self._system_parts(text)[:_MOST_OF_A_KIND],
            *map(self.file, files[:_MOST_OF_A_KIND]),
            *map(self.folder, names.folders_in(text, snapshot)),
            *map(self.component, list(names.components_in(text, self.code.components))[:_MOST_OF_A_KIND]),
        ]

    def around(self, path: str, component_id: str) -> list[Reference]:
        """The file and the component that the text was shown with, if the map still has them."""
        file = self.code.snapshot.files.get(path)
        components = [self.component(one) for one in self.code.components if one.id == component_id]
        return [self.file(file), *components] if file else components

    def symbol(self, file: ProjectFile, symbol: Symbol) -> Reference:
        kind = Bilingual(symbol.kind, _KINDS_IN_CHINESE.get(symbol.kind, symbol.kind)).in_language(self.language)
        place = self._say("defined", path=file.path, line=symbol.start, kind=kind)
        members = self._list("defines", _members(file, f"{symbol.name}."))
        text = _sentences(place, members, self._part_of(file))
        return Reference("symbol", symbol.name, text, path=file.path, line=symbol.start)

    def file(self, file: ProjectFile) -> Reference:
        imports = self.code.graph.imports
        text = _sentences(
            file.facts.summary,
            self._part_of(file),
            self._list("defines", _members(file, "")),
            self._list("imports", sorted(imports.get(file.path, ()))),
            self._list("imported_by", importers(imports, file.path)),
        )
        return Reference("file", file.path, text, path=file.path)

    def folder(self, path: str) -> Reference:
        inside = {file for file in self.code.snapshot.files if file.startswith(f"{path}/")}
        entries = {"".join(file.removeprefix(f"{path}/").partition("/")[:2]) for file in inside}
        owners = {self.code.component_of.get(file) for file in inside}
        links = self.code.graph.links
        users = [user for user in links if user not in inside and any(link.target in inside for link in links[user])]
        text = _sentences(
            self._say("folder", count=len(inside)),
            self._list("holds", sorted(entries)),
            self._list("part_of", [one.name for one in self.code.components if one.id in owners]),
            self._list("imported_by", sorted(users)),
        )
        return Reference("folder", f"{path}/", text, path=path)

    def deleted(self, path: str, last: FileTurn) -> Reference:
        """`last` is the latest turn that changed it."""
        prompt = shorten(last.title, _PROMPT_WIDTH)
        text = self._say("deleted" if last.status == "deleted" else "gone", day=last.occurred_at[:10], prompt=prompt)
        return Reference("deleted", path, text, path=path)

    def component(self, component: Component) -> Reference:
        name_of = {other.id: other.name for other in self.code.components}
        proven = [edge for edge in self.code.edges if not edge.inferred]
        text = _sentences(
            component.summary,
            self._list("holds", component.files),
            self._list("depends_on", [name_of[edge.target] for edge in proven if edge.source == component.id]),
            self._list("used_by", [name_of[edge.source] for edge in proven if edge.target == component.id]),
        )
        inferred = any(group.summary for group in self.code.plan.groups if group.id == component.id)
        return Reference("component", component.name, text, component.id, inferred=inferred)

    def route(self, route: Route) -> Reference:
        calls = (call for call in self.code.system.calls if call.path == route.path)
        callers = {call.file for call in calls if route.method in (call.method, "ANY")}
        text = _sentences(
            self._say("declared", path=route.file),
            self._list("handled_by", [route.handler] * bool(route.handler)),
            self._list("guarded_by", route.guards),
            self._list("used_by", sorted(callers)),
        )
        return Reference("route", f"{route.method} {route.path}", text, path=route.file, line=route.line)

    def table(self, table: Table) -> Reference:
        text = _sentences(
            self._say("declared", path=table.file),
            self._list("columns", table.columns),
            self._list("used_by", sorted({use.file for use in table.uses})),
        )
        return Reference("table", table.name, text, path=table.file, line=table.line or 1)

    def setting(self, setting: Setting) -> Reference:
        text = self._list("used_by", sorted({setting.file, *(place.file for place in setting.places)}))
        return Reference("setting", setting.name, text, path=setting.file, line=setting.line)

    def _system_parts(self, text: str) -> list[Reference]:
        """Tables are named with everyday words, so these count only as the whole selection."""
        name = names.bare(text)
        if name.count(" ") > 1:
            return []
        system = self.code.system
        return [
            *map(self.route, names.routes_in(text, system.routes)),
            *(self.table(table) for table in system.tables if table.name == name),
            *(self.setting(setting) for setting in system.settings if setting.name == name),
        ]

    def _part_of(self, file: ProjectFile) -> str:
        owner = self.code.component_of.get(file.path)
        return self._list("part_of", [one.name for one in self.code.components if one.id == owner])

    def _list(self, phrase: str, items: Sequence[str]) -> str:
        listed = self._say("comma").join(items[:_NAMES_LISTED])
        if len(items) > _NAMES_LISTED:
            listed = self._say("more", names=listed, count=len(items) - _NAMES_LISTED)
        return listed and self._say(phrase, names=listed)

    def _say(self, phrase: str, **values: object) -> str:
        return _PHRASES[phrase].in_language(self.language).format(**values)


def _members(file: ProjectFile, prefix: str) -> list[str]:
    """The names directly under a prefix, the public ones first."""
    inner = (symbol.name.removeprefix(prefix) for symbol in file.facts.symbols if symbol.name.startswith(prefix))
    return sorted(dict.fromkeys(name for name in inner if "." not in name), key=lambda name: name.startswith("_"))


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts)).replace("。 ", "。")
