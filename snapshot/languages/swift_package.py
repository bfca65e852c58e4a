"""Package.swift: a package's name and the folders of its targets. It is a program, so only literals are read."""

from snapshot.facts import FileFacts
from snapshot.languages.braces import Source, text_at
from snapshot.languages.swift import SCANNER
from snapshot.patterns import lazy

_CALL = lazy(r"\b(Package|target|executableTarget|testTarget|macro|plugin)\s*+(?=\(\s*+name\b)")
_USUAL_FOLDERS = {"testTarget": "Tests", "plugin": "Plugins"}


def read_package(text: str) -> FileFacts:
    """`targets` in `settings` gives each target's folder by its name."""
    source = Source(text, SCANNER.spans(text))
    name, targets = "", dict[str, str]()
    for call in _CALL.finditer(source.code):
        tokens = source.inside(source.tokens(call.end(), call.end() + 1)[0])
        arguments = {
            text_at(tokens, at - 2): source.unquote(token)
            for at, token in enumerate(tokens)
            if token.is_string and text_at(tokens, at - 1) == ":"
        }
        own = arguments.get("name")
        if own and call[1] == "Package":
            name = own
        elif own and "path" in arguments:
            targets[own] = arguments["path"]
        elif own:  # a dependency on a target is written like the target itself, less the path
            targets.setdefault(own, f"{_USUAL_FOLDERS.get(call[1], 'Sources')}/{own}")
    return FileFacts(package=name, settings={"targets": targets})
