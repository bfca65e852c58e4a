"""The texts that an expression may have, for URLs and methods. "{}" stands for a part that only running would tell."""

from itertools import islice, product

from snapshot.frameworks.base import constant, in_braces
from snapshot.frameworks.node.script import Expression, Script, is_function
from snapshot.patterns import lazy
from snapshot.system_facts import UrlPath

UNKNOWN = "{}"

_MOST_TEXTS = 6
_MOST_STEPS = 8
_RETURN = lazy(r"\breturn\b")
_MAKES_A_URL = lazy(r"(?i).*(?:url|uri|path|endpoint|api)\w*|\w*resolver?|Request|route")
_KEEPS_THE_TEXT = ("toString", "replace", "trim", "href")
_ORIGIN = lazy(r"(?:(?:http|ws)s?:|\{\}:?)?//(?:[^/@]*@)?([^/:]*)[^/]*")
_THIS_MACHINE = lazy(r"localhost|127\.0\.0\.1|0\.0\.0\.0|[^.]*|.*\{.*\}")
_PATH = lazy(r"[\w/{}$.:@~*#\[\]-]*")


def texts(script: Script, expression: Expression, steps: int = _MOST_STEPS) -> list[str]:
    """One for each way that its conditions may go, in their order."""
    if not expression or not steps:
        return [UNKNOWN]
    if is_function(expression):
        return _returned(script, expression, steps - 1)
    if branches := _branches(script, expression):
        return [text for branch in branches for text in texts(script, branch, steps - 1)][:_MOST_TEXTS]
    parts: list[list[str]] = []
    operand: Expression = []
    for token, depth in zip(expression, _template_depths(script, expression), strict=True):
        if depth or token.text not in ('"', "+"):
            operand.append(token)
            continue
        if operand:
            parts.append(texts(script, operand, steps - 1))
            operand = []
        if token.text == '"':
            parts.append([script.text[token.start + 1 : token.end].removesuffix("${").rstrip("\"'`")])
    if len(operand) == len(expression):
        return _operand(script, expression, steps - 1)
    if operand and operand[0].text not in ("as", "."):
        parts.append(texts(script, operand, steps - 1))
    return ["".join(each) for each in islice(product(*parts), _MOST_TEXTS)]


def route_paths(script: Script, expression: Expression) -> list[UrlPath]:
    """The paths of a route or prefix. One that cannot be read names a constant that no file defines."""
    found = []
    for element in script.elements(expression):
        text = texts(script, element)[-1]
        is_regex = script.written(element).startswith("/")
        text = constant(script.ref(element) or "?") if UNKNOWN in text or is_regex else text
        found.append(in_braces(text.replace("{/", "/{").replace("{:", "{")).replace("*", "{path}"))
    return found or [""]


def host_and_path(url: str) -> tuple[str, UrlPath]:
    """The path on another host is dropped, as is the query: either may be a secret."""
    url = url.partition("?")[0]
    if origin := _ORIGIN.match(url):
        if not _THIS_MACHINE.fullmatch(origin[1]):
            return origin[1], ""
        url = url[origin.end() :]
    return "", url if _PATH.fullmatch(url) else ""


def _template_depths(script: Script, expression: Expression) -> list[int]:
    depths, depth = [], 0
    for token in expression:
        written = script.text[token.start : token.end] if token.text == '"' else ""
        depth -= written.startswith("}")
        depths.append(depth)
        depth += written.endswith("${")
    return depths


def _branches(script: Script, expression: Expression) -> list[Expression]:
    """The sides of `a ? b : c`, `a || b` and `a ?? b`, or the end of `a && b`."""
    depths = _template_depths(script, expression)
    marks = "".join(" " if depth else token.text[0] for token, depth in zip(expression, depths, strict=True))
    question = marks.replace("??", "  ").replace("?.", "  ").find("?")
    if 0 < question < (colon := marks.find(":", question)):
        return [expression[question + 1 : colon], expression[colon + 1 :]]
    if (split := marks.replace("??", "||").find("||")) > 0:
        return [expression[:split], expression[split + 2 :]]
    return [expression[marks.rfind("&&") + 2 :]] if "&&" in marks else []


def _returned(script: Script, function: Expression, steps: int) -> list[str]:
    body = function[-1]
    if body.text != "{":
        arrow = max((index for index, token in enumerate(function) if token.text == "=>"), default=len(function))
        return texts(script, function[arrow + 1 :], steps)
    returns = islice(_RETURN.finditer(script.code, body.start, body.end), _MOST_TEXTS)
    return [text for found in returns for text in texts(script, script.expression_at(found.end()), steps)] or [UNKNOWN]


def _operand(script: Script, expression: Expression, steps: int) -> list[str]:
    if expression[0].text == "(":
        return texts(script, script.statements.tokens(expression[0]), steps)
    chain = [step for step in script.chain(expression) if step.name not in ("this", *_KEEPS_THE_TEXT)]
    if not chain:
        return [UNKNOWN]
    if chain[-1].arguments and _MAKES_A_URL.fullmatch(chain[-1].name):
        written = next((each for each in chain[-1].arguments if each[0].text == '"'), chain[-1].argument(0))
        given = texts(script, written if "resolve" in chain[-1].name.lower() else chain[-1].argument(0), steps)
        given = [text for text in given if "/" in text or (text.isidentifier() and "api" in chain[-1].name.lower())]
        if paths := [text if text.startswith("http") else UNKNOWN + text for text in given]:
            return paths
    if chain[0].name in script.imported:
        return [constant(script.ref_of([step.name for step in chain]))]
    offset = script.binding(chain[0].name, chain[0].start)
    if offset and not script.code[offset : chain[0].start].strip():  # `path = path.replace(...)`
        offset = script.binding(chain[0].name, offset - 1)
    if offset is None and (declared := script.code.find(f"function {chain[0].name}(")) >= 0:
        offset = declared
    value = [] if offset is None else script.expression_at(offset)
    for step in chain[1:]:
        value = script.fields(value).get(step.name, [])
    return texts(script, value, steps)
