"""The code that runs before every request: Next.js and Nuxt middleware, and SvelteKit's and Fastify's hooks."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile, in_braces
from snapshot.frameworks.node.logins import login_check
from snapshot.frameworks.node.routers import folder_url
from snapshot.frameworks.node.script import Script, script_of
from snapshot.frameworks.node.tested_paths import tested_paths
from snapshot.patterns import lazy
from snapshot.system_facts import Handler, Middleware, SystemFact

_HOOK_FILE = lazy(r"(?:^|/)(?:middleware|proxy|hooks\.server|auto_?hooks|server/middleware/[^/]+)\.[jt]s$")
_IS_HOOK = lazy(r"next/server|next-auth|@clerk/|\bmatcher\b|\bresolve\(|[eE]ventHandler|addHook")
# Other files of these names only hold helpers. Supabase's `updateSession` is the body of the real one.
_EXPORTS_HOOK = lazy(r"export default|export [^;(]{0,80}?\b(?:middleware|proxy|handle|updateSession)\b|module\.exports")
_TESTS_GROUP = lazy(r"""route\.id\??\.(?:startsWith|includes)\(["']/?(\(\w++\))""")
_READY_MADE = lazy(r"next-auth/middleware|\bauth as (?:middleware|proxy)|NextAuth\(\w+\)\.auth")
_MATCHER = lazy(r"\bmatcher:")
_ALL_BUT = lazy(r"/\(\(\?!(.*)\)\.[*+]\)")


def read(source: SourceFile) -> Iterator[SystemFact]:
    if not _HOOK_FILE.search(source.path) or not (_IS_HOOK.search(source.text) and _EXPORTS_HOOK.search(source.text)):
        return
    script = script_of(source)
    check = "auth" if _READY_MADE.search(source.text) else login_check(script, 0, len(script.code))
    if not check:
        return
    yield Handler(check, 1, demands_login=True)
    if group := _TESTS_GROUP.search(source.text):
        yield Middleware("", (check,), 1, pages_in=f"{source.path.rpartition('/')[0]}/routes/{group[1]}/")
        return
    matcher = _MATCHER.search(script.code)
    matched = [pattern for each in _matchers(script, matcher.end()) for pattern in _patterns(each)] if matcher else []
    tested = list(tested_paths(script, 0, matcher.start() if matcher else len(script.text)))
    everywhere = f"{folder_url(source.path)}/**" if "addHook" in source.text else "/**"
    covered = (
        [each for each in tested if each[0] != "!"] or [each for each in matched if each[0] != "!"] or [everywhere]
    )
    # What one matcher leaves out, another may name.
    left_out = [each for each in matched if each[0] == "!" and each[1:] not in matched]
    yield Middleware("", (check,), 1, (*covered, *left_out, *(each for each in tested if each[0] == "!")))


def _matchers(script: Script, offset: int) -> Iterator[str]:
    for each in script.elements(script.expression_at(offset)):
        yield script.literal(script.fields(each).get("source", each)) or "/"


def _patterns(matcher: str) -> list[str]:
    if all_but := _ALL_BUT.fullmatch(matcher):
        return ["/**", *(f"!/{name.strip('/')}/**" for name in all_but[1].split("|") if "\\" not in name)]
    segments = matcher.replace("(.*)", "/*").split("/")
    return [in_braces("/".join("**" if each.endswith(("*", "+")) else each for each in segments)).replace("//", "/")]
