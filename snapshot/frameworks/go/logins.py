"""Tell from its body whether Go middleware turns away those who are not logged in."""

from snapshot.frameworks.go.skippers import SETS_SKIPPER
from snapshot.patterns import lazy

_PASSES_ON = lazy(r"\.Next\(\)|\.Abort\w*\(|\b(?:next|h|handler)(?:\.ServeHTTP)?\(")
_REFUSES = lazy(r"Unauthorized|\(401\b")
_NEXT = r"(?:return next\(|\w+\.Next\(\)|next\.ServeHTTP\()"
_READS_TOKEN = r'[\w.()]+\("Authorization"\)'
_PASSES_IF_EMPTY = rf'(?P<token>\w+) := {_READS_TOKEN}\s+if (?P=token) == "" \{{\s+{_NEXT}'
_BLOCK_FOR_TOKEN = rf'\n(?P<indent>\t+)if \w+ := {_READS_TOKEN}; (?:strings\.HasPrefix|\w+ != "").*?\n(?P=indent)\}}'
_NO_REFUSAL_AFTER = r"(?!.*(?i:unauthori[sz]ed|redirect|401|forbidden))"
_PASSES_WITHOUT_TOKEN = lazy(rf"(?s){_PASSES_IF_EMPTY}|{_BLOCK_FOR_TOKEN}{_NO_REFUSAL_AFTER}")
_ANSWERS_ITSELF = r"(?:return [\w.]+\((?<! next\()(?<!\.Next\()|[\w.]+\.(?:Redirect|Abort))"
_STOPS_WITHOUT_USER = lazy(
    rf"if [\w.]*[uU]ser == nil(?: \|\| [^\n{{]*)? \{{\s+{_ANSWERS_ITSELF}"
    r"|if [\w.]*[uU]ser != nil \{\s+return next\(\w+\)\s+\}\s+return (?!next\()"
)
_MAY_STOP = lazy(r"\breturn\b(?! (?:http\.HandlerFunc|func|next)\b)|\belse\b|Abort|panic")
_REQUIRES = lazy(r"(?i)auth\w*\.require")
_LETS_ANYONE_IN = lazy(r"(?i)csrf|cors|optional|limit|recover|error|logg(?:er|ing)")


def demands_login(name: str, body: str) -> bool | None:
    """True for middleware that answers 401, False for one that may pass a request on unchecked, else None."""
    if "Skipper" in body and SETS_SKIPPER.search(body):
        return False
    if _LETS_ANYONE_IN.search(name):
        return None
    if _REQUIRES.search(name):
        return True
    if not _PASSES_ON.search(body):
        return None
    if '"Authorization"' in body and _PASSES_WITHOUT_TOKEN.search(body):
        return False
    if _REFUSES.search(body) or _STOPS_WITHOUT_USER.search(body):
        return True
    return False if "context.WithValue(" in body and not _MAY_STOP.search(body) else None
