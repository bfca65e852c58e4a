"""What a declaration says of a function or property: how many arguments it takes, and the type that it gives."""

from graph.uses.declarations import GENERIC, TYPE
from graph.uses.model import Definition
from graph.uses.parsed import ParsedFile, last_part
from snapshot.patterns import lazy

_GENERIC = lazy(GENERIC)
_WRAPPERS = r"Promise|Task|ValueTask|Future|FutureOr|\w*Result|Option"
_WRAPPER = rf"(?:(?P<wrapper>(?:\w++(?:\.|::))*+(?:{_WRAPPERS}))<(?:'\w++, )?)?"
_TYPE_BEFORE = lazy(
    rf"(?<![\w.<])(?<!, ){_WRAPPER}(?P<type>{TYPE})(?:{GENERIC})?\??(?(wrapper)>)(?: ++[*&]?|[*&] *+)(?:get )?\Z"
)
_ARROW_OR_COLON = r"(?:\s++(?:async|throws|rethrows))*+\s*+(?:->|:)\s*+"
_GO_RESULT = r" ++(?:\((?:\w++ )?)?"
_POINTER_OR_OPTIONAL = r"[?*]|&(?:'\w++ )?(?:mut )?|some |any |Optional\["
_ARRAY_UNION_OR_PREDICATE = rf"(?:{GENERIC})? *+(?:\[\]|\|(?! *+(?:None|null|undefined))|is )"
_TYPE_AFTER = lazy(
    rf"(?:{_ARROW_OR_COLON}|{_GO_RESULT}){_WRAPPER}(?:{_POINTER_OR_OPTIONAL})?(?P<type>{TYPE})"
    rf"(?!{_ARRAY_UNION_OR_PREDICATE})"
)
_GETTER = lazy(r"@(?:\w++\.)?(?:cached_)?property\b|\bget \Z")
_ANY_NUMBER = lazy(r"\.\.\.|\b(?:params|vararg) ")
_LOOK_BACK = 200


def result_of(file: ParsedFile, definition: Definition, *, is_unwrapped: bool = False) -> str:
    """The type as it is written, or "". With `is_unwrapped`, it is the one inside a promise, task or the like."""
    code, end = file.source.code, file.name_end(definition)
    if file.language.puts_type_first(file.path):
        start = end - len(last_part(definition.name))
        found = _TYPE_BEFORE.search(code, max(start - _LOOK_BACK, 0), start)
    else:
        opening = file.chains.arguments_at(end)
        found = _TYPE_AFTER.match(code, end if opening is None else file.chains.brackets.end_of(opening) + 1)
    if not found:
        return ""
    return found["wrapper"] if found["wrapper"] and not is_unwrapped else found["type"]


def is_property(file: ParsedFile, definition: Definition) -> bool:
    """Whether naming it, with no call, gives its result."""
    start, end = file.offset_of(file.first_line(definition)), file.name_end(definition)
    before = file.source.code[start : end - len(last_part(definition.name))]
    return definition.kind == "property" or (definition.kind == "method" and bool(_GETTER.search(before)))


def takes(file: ParsedFile, definition: Definition, count: int) -> bool:
    """Whether a call may pass it so many arguments."""
    opening = file.chains.arguments_at(file.name_end(definition))
    if opening is None:
        return True
    parameters = listed(file, opening)
    if any(map(_ANY_NUMBER.search, parameters)):
        return True
    return sum("=" not in one and not one.startswith("this ") for one in parameters) <= count <= len(parameters)


def listed(file: ParsedFile, opening: int) -> list[str]:
    """The parameters or arguments in a pair of parentheses. A comma between type arguments does not separate two."""
    items = (item.replace(",", " ") for _, item in file.chains.brackets.items(opening))
    return [item.strip() for item in _GENERIC.sub("", ",".join(items)).split(",") if item.strip()]
