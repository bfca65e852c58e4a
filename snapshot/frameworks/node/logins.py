"""Tell from its body that a function turns away those who are not logged in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from snapshot.facts import Symbol
from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.exports import aliases
from snapshot.frameworks.node.script import Script, Step, script_of
from snapshot.patterns import lazy
from snapshot.system_facts import Handler, SystemFact

_DEMANDS = lazy(
    r"\b((?:require|ensure|assert)(?:User|Auth|Login|Session|Admin|Role|Permission|Access)\w*+|auth\.protect"
    r"|verify(?:User|Auth|Admin)|authenticate\w*?Request"
    r"|define(?:Auth(?:ed|enticated|orized)|Protected|Permission|Admin)\w*?Handler"
    r"|with(?:Api|Page)?(?:Auth|User|Admin)(?!Optional)\w*+|jwtVerify)\s*+\("
)
_ASKS = lazy(
    r"\b(?:(auth|(?:safeG|[gG])et\w*?Session|getToken|getAuth|getUser(?:Id|From\w++)?|currentUser|serverSupabaseUser"
    r"|[gG]et(?:Current|Auth(?:ed|enticated)?|LoggedIn|Session)User(?:Id)?|validate(?:Request|Session|ApiKey)"
    r"|isAuthenticated|checkAuth|verify\w*?(?:Token|Session|ApiKey))\s*+\("
    r"|((?:locals|context|req|request)\.(?:user(?!\(| = async)|session|auth))\b"
    r"|(?<=user \} = )(locals)\b)"
)
_READS_HEADER = lazy(r"""(?i)(?:header|headers\.get)\((?:\w++, )?["']authorization["']|\.headers\.authorization\b""")
_SENDS_USER_AWAY = lazy(r"\) *+\{?\s*+(?:throw |return )?redirect\(")  # after `if (locals.user`, on a page for guests
_ON_SOME_PATHS = r"[\w.?]++(?:(?<=startsWith)\([^\n]{0,60}?\))?"
_REFUSES = lazy(
    rf"(?is)if\s*+\(\s*+(?:(?:{_ON_SOME_PATHS} && )?!|[^)\n]{{0,60}}== ?null).{{0,300}}?"
    r"(?:\b40[13]\b|unauthori[sz]ed|(?:un|not )authenticated|not (?:logg|sign)ed in"
    r"|redirect\(.{0,80}?(?:log|sign|auth))"
    r"|\bstatus(?:Code)?(?:: |\()401\b"
)
REFUSAL_MARKS = ("401", "nauthorized", "redirect(", "authenticated")
_LOGIN_OPTION = lazy(r"(?i)(?:requires?|needs?)?(?:auth(?:enticated|entication)?|login|session)(?:required)?|protected")
_OPEN_OPTION = lazy(r"(?i)(?:is|allow)?(?:optional|public|anonymous|skipAuth)")
_SIGNS_IN = lazy(r"(?i)error|optional|log_?in$|sign_?in$|refresh|^use")
_BARE_NAME = lazy(r"(?<![\w$.])[\w$]++")
_MIDDLEWARE = lazy(r"\bnext\(\)|\bcanActivate\b")
_UNAUTHORIZED = lazy(r"\b401\b|(?i:unauthorized)")
_MAY_STOP = lazy(
    r"\bres\b(?![,:]|\.locals| *+\) *+(?:=>|\{))|\bthrow\b|\bnext\([^)]|\bnext\)(?! *+(?:=>|\{))"
    r"|(?i:verify|assert|auth\w*+\(|OrFail|OrThrow)"
)
_NOTES_USER = lazy(r"re(?:q|s\.locals)\.(?:user|token) = ")
_ONLY_LOOKS = lazy(
    r"req\.is(?:Auth|Logged)\w*+ = |if \(![\w.?]{0,40}(?:[tT]oken|authorization|Header)\)[\s{]*+return next\(\)"
)


def login_check(script: Script, start: int, end: int) -> str:
    """The name of the check in that stretch of code, or ""."""
    if demand := _DEMANDS.search(script.code, start, end):
        return demand[1]
    asked = next((each for each in _ASKS.finditer(script.code, start, end) if not _is_for_guests(each)), None)
    if asked:
        return asked[asked.lastindex or 0] if _REFUSES.search(script.text, max(asked.start() - 500, start), end) else ""
    refusal = script.code.find("401", start, end)
    return "Authorization" if refusal > 0 and _READS_HEADER.search(script.text, start, refusal) else ""


def login_option(script: Script, call: Step) -> bool | None:
    """Whether the options of a wrapper or middleware turn a login on, as `{ auth: true }` does, or off."""
    for given in call.arguments or ():
        for key, value in script.fields(given).items():
            written = script.written(value).strip("\"'")
            if _OPEN_OPTION.fullmatch(key) and written == "true":
                return False
            is_about_login = _LOGIN_OPTION.fullmatch(key)
            can_turn_off = is_about_login or key in ("required", "credentialsRequired")
            if can_turn_off and written in ("false", "optional", "none"):
                return False
            if is_about_login and written in ("true", "required"):
                return True
    return None


def read_helpers(source: SourceFile) -> Iterator[Handler]:
    """The functions that check for a login, or pass the request to one that does. A file's route may call them."""
    if not _ASKS.search(source.text):
        return
    script = script_of(source)
    bodies = dict(_helper_bodies(script))
    users: dict[str, list[Symbol]] = defaultdict(list)
    found = [symbol for symbol, body in bodies.items() if login_check(script, *body)]
    for symbol, body in bodies.items() if found else ():
        for name in set(_BARE_NAME.findall(script.code, *body)):
            users[name].append(symbol)
    for symbol in found:  # which grows as it is gone through
        found += users.pop(symbol.name, ())
    yield from (Handler(symbol.name, symbol.start, demands_login=True) for symbol in dict.fromkeys(found))


def _helper_bodies(script: Script) -> Iterator[tuple[Symbol, tuple[int, int]]]:
    """The functions that could be such helpers, with their offsets."""
    starts = list(accumulate((len(line) + 1 for line in script.code.split("\n")), initial=0))
    for symbol in script.source.facts.symbols:
        if symbol.name[0].islower() and "." not in symbol.name and not _SIGNS_IN.search(symbol.name):
            body = starts[symbol.start - 1], starts[min(symbol.end or symbol.start, len(starts) - 1)]
            if not _MIDDLEWARE.search(script.code, *body):  # that may let a stranger pass; see `read_middleware`
                yield symbol, body


def _is_for_guests(asked: re.Match[str]) -> bool:
    return asked.string.endswith("if (", 0, asked.start()) and bool(_SENDS_USER_AWAY.match(asked.string, asked.end()))


def login_checks(script: Script) -> Iterator[Handler]:
    """Marks as guards the names that `login_check` may give for middleware written in place."""
    if any(mark in script.text for mark in ("addHook", "next()", "preHandler", "preValidation", "onRequest")):
        names = {found[found.lastindex or 0] for each in (_DEMANDS, _ASKS) for found in each.finditer(script.code)}
        yield from (Handler(name, 1, demands_login=True) for name in sorted(names - script.imported.keys()))


def read_middleware(source: SourceFile) -> Iterator[SystemFact]:
    """Whatever its name, middleware that may answer 401 is a guard, and one that only looks for a user is none."""
    if not _MIDDLEWARE.search(source.text):
        return
    if not (_NOTES_USER.search(source.text) or _UNAUTHORIZED.search(source.text) or _ONLY_LOOKS.search(source.text)):
        return
    yield from aliases(script_of(source))
    lines = script_of(source).code.split("\n")
    for symbol in source.facts.symbols:
        body = "\n".join(lines[symbol.start - 1 : symbol.end or symbol.start])
        is_excused = any(word in symbol.name.lower() for word in ("error", "optional"))
        if "." in symbol.name or is_excused or not _MIDDLEWARE.search(body):
            continue
        if _UNAUTHORIZED.search(body):
            yield Handler(symbol.name, symbol.start, demands_login=True)
        elif _ONLY_LOOKS.search(body) or (_NOTES_USER.search(body) and not _MAY_STOP.search(body)):
            yield Handler(symbol.name, symbol.start, demands_login=False)
