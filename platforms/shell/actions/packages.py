"""Packages that a command installed by name."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, ActionKind, Reader
from platforms.shell.arguments import names, split_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output
from snapshot.patterns import lazy

# For each manager, the verbs that also record the package in the project's manifest.
_ADDS = {
    **dict.fromkeys(names("npm pnpm bun"), names("add install i")),
    **dict.fromkeys(names("yarn uv poetry pdm cargo bundle dart flutter dotnet"), names("add")),
    "go": names("get"),
    "composer": names("require"),
}
MAY_ADD = lazy(rf"(?:{'|'.join(sorted(_ADDS))}) (?:add|install|i|get|require) ")
_INSTALLERS = names("pip pip3 pipx python uv brew apt apt-get gem cargo go conda")
_VALUED = names(
    "--group -G --optional --extra --features -F --filter --workspace --package -p --prefix -r --requirement -e -c -C"
    " --cwd --dir --python --index-url --extra-index-url --target --path --registry --version -n"
)
_PACKAGE = lazy(r"(@?[A-Za-z][\w./-]*+)(?![:+])")


def _read(step: LocatedCommand, output: Output) -> Iterator[Action]:
    program = step.command.program
    arguments = split_arguments(step.command.arguments, _VALUED | {"-w"} if program == "npm" else _VALUED)
    words = [word.text for word in arguments.operands]
    if words[:1] in (["pip"], ["pub"]) or (program == "uv" and words[:1] == ["tool"]):
        del words[0]
    elif program == "dotnet":  # `add [project] package name`, or `package add name`
        after = max(words.index("add"), words.index("package")) + 1 if {"add", "package"} <= {*words} else len(words)
        words = ["add", *words[after:]]
    elif program == "python":
        return
    if not words:
        return
    adds = words[0] in _ADDS.get(program, ())
    if adds or (words[0] == "install" and program in _INSTALLERS):
        is_in_project = adds and not arguments.has("-g", "--global", "--no-save")
        kind: ActionKind = "package_added" if is_in_project else "package_installed"
        yield from (Action(kind, package[1]) for package in map(_PACKAGE.match, words[1:]) if package)


READER = Reader(_INSTALLERS.union(_ADDS), _read, names("add install i get require"))
