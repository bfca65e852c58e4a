"""Read a program's arguments: its name, its options, and the program that a wrapper starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import dropwhile

from platforms.shell.lexer import Word

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+\+?=")
_PYTHON = re.compile(r"(?:python|pypy)[\d.]*+t?|py")
_POSIX_SHELLS = frozenset({"bash", "sh", "zsh", "dash", "ksh", "ash", "fish"})
_WINDOWS_SHELLS = frozenset({"powershell", "pwsh", "cmd"})
_MAX_WRAPPERS = 8


def names(listed: str) -> frozenset[str]:
    """A set written as one string, to keep tables short."""
    return frozenset(listed.split())


@dataclass(frozen=True, slots=True)
class _Wrapper:
    valued: frozenset[str] = frozenset()  # its options that take a value
    operands: int = 0  # how many of its own come before the program
    is_remote: bool = False  # the program sees other files than the shell does


_CONTAINER = _Wrapper(
    names(
        "-e --env --env-file -u --user -w --workdir -v --volume --name --network -p --publish --entrypoint --platform"
        " --mount --index --memory --cpus -n --namespace -c --container"
    ),
    operands=1,
    is_remote=True,
)
_COMPOSE = _Wrapper(names("-f --file -p --project-name --profile --env-file --project-directory"))
_UV = _Wrapper(
    names(
        "--with --with-requirements --with-editable --python -p --extra --group --only-group --project --directory"
        " --package --env-file --from --index"
    )
)
_NPX = _Wrapper(names("-p --package -w --workspace --prefix"))
_CONDA = _Wrapper(names("-n --name -p --prefix --cwd -e --environment"))
_WRAPPERS: dict[tuple[str, ...], _Wrapper] = {
    **{
        (name,): _Wrapper()
        for name in names("command builtin exec nohup caffeinate winpty cross-env chronic corepack rtk")
    },
    **{(name, "run"): _Wrapper(names("-C -P -p")) for name in names("poetry pipenv pdm rye pipx hatch")},
    **{(name, "run"): _CONDA for name in names("conda mamba micromamba pixi")},
    **{(name, "exec"): _NPX for name in names("npm pnpm yarn bundle composer pyenv rbenv asdf mise")},
    **{(name,): _NPX for name in names("npx pnpx bunx")},
    **{(name, verb): _CONTAINER for name in names("docker podman kubectl") for verb in ("exec", "run")},
    **{("rtk", verb): _Wrapper() for verb in names("test err proxy summary")},
    ("sudo",): _Wrapper(names("-u -g")),
    ("env",): _Wrapper(names("-u --unset")),
    ("time",): _Wrapper(names("-f -o")),
    ("nice",): _Wrapper(names("-n")),
    ("stdbuf",): _Wrapper(names("-i -o -e")),
    ("timeout",): _Wrapper(names("-s --signal -k --kill-after"), operands=1),
    ("gtimeout",): _Wrapper(names("-s --signal -k --kill-after"), operands=1),
    ("xvfb-run",): _Wrapper(names("-s -n -e -f")),
    ("dotenv",): _Wrapper(names("-e -f")),
    ("nyc",): _Wrapper(names("-r --reporter")),
    ("c8",): _Wrapper(names("-r --reporter")),
    ("uv", "run"): _UV,
    ("uvx",): _UV,
    ("pnpm", "dlx"): _NPX,
    ("yarn", "dlx"): _NPX,
    ("bun", "x"): _NPX,
}
_LAUNCHERS = frozenset(key[0] for key in _WRAPPERS) | {"docker-compose"}


@dataclass(slots=True)
class Arguments:
    options: dict[str, Word | None] = field(default_factory=dict)
    operands: list[Word] = field(default_factory=list)

    def has(self, *options: str) -> bool:
        return any(option in self.options for option in options)

    def value(self, *options: str) -> Word | None:
        return next((word for option in options if (word := self.options.get(option))), None)


@lru_cache(maxsize=1024)  # it is asked of every word, and most words recur
def program_name(text: str) -> str:
    """`/usr/bin/python3.12` and `C:\\py\\Python.exe` are both "python"."""
    name = text[max(text.rfind("/"), text.rfind("\\")) + 1 :].lower()
    if name.endswith((".exe", ".cmd", ".bat")):
        name = name[:-4]
    return "python" if name.startswith("py") and _PYTHON.fullmatch(name) else name


def split_arguments(words: Sequence[Word], valued: frozenset[str] = frozenset()) -> Arguments:
    """Split as GNU's getopt does. `valued` are the options that take a value."""
    found = Arguments()
    rest = iter(words)
    for word in rest:
        text = word.text
        if text == "--":
            found.operands += rest
        elif text.startswith("--"):
            name, equals, value = text.partition("=")
            following = next(rest, None) if name in valued and not equals else None
            found.options[name] = Word(value, value, word.literal) if equals else following
        elif text.startswith("-") and text != "-":
            for end, letter in enumerate(text[1:], 2):
                found.options["-" + letter] = None
                if "-" + letter in valued:
                    value = text[end:]
                    found.options["-" + letter] = Word(value, value, word.literal) if value else next(rest, None)
                    break
        else:
            found.operands.append(word)
    return found


def skip_options(words: Sequence[Word], valued: frozenset[str]) -> Sequence[Word]:
    """What is left from the first operand on."""
    at = 0
    while at < len(words) and words[at].text.startswith("-"):
        at += 2 if words[at].text in valued else 1
    return words[at:]


def unwrap(words: Sequence[Word]) -> tuple[Sequence[Word], bool]:
    """The words from the real program on, and whether it runs in a container."""
    is_remote = False
    for _ in range(_MAX_WRAPPERS):
        if words and "=" in words[0].raw:
            words = list(dropwhile(lambda word: ASSIGNMENT.match(word.raw), words))
        wrapper, rest = _wrapper_of(words)
        if wrapper is None:
            break
        is_remote |= wrapper.is_remote
        words = skip_options(skip_options(rest, wrapper.valued)[wrapper.operands :], wrapper.valued)
    return words, is_remote


def shell_script(argv: Sequence[str]) -> str | None:
    """The script of `bash -lc SCRIPT`, `pwsh -Command SCRIPT` or `cmd /c SCRIPT`."""
    shell = program_name(argv[0]) if argv else ""
    if shell in _POSIX_SHELLS:
        for at, text in enumerate(argv[1:-1], 1):
            if text[:1] == "-" and text[1:].isalpha() and "c" in text:
                return argv[at + 1]
            if text[:1] != "-" and not argv[at - 1].endswith("o"):  # a script file, not the value of `-o`
                break
    elif shell in _WINDOWS_SHELLS:
        for at, text in enumerate(argv[1:-1], 1):
            if text.lower() in ("-command", "-c", "/c"):
                return " ".join(argv[at + 1 :])
    return None


def _wrapper_of(words: Sequence[Word]) -> tuple[_Wrapper | None, Sequence[Word]]:
    name = program_name(words[0].text) if len(words) > 1 else ""
    if name not in _LAUNCHERS:
        return None, words
    verb = words[1].text
    if name == "docker-compose" or verb == "compose":
        rest = skip_options(words[2 if verb == "compose" else 1 :], _COMPOSE.valued)
        return (_CONTAINER if rest and rest[0].text in ("exec", "run") else None), rest[1:]
    if (name, verb) in _WRAPPERS:
        return _WRAPPERS[name, verb], words[2:]
    is_lookup = name == "command" and verb in ("-v", "-V")
    return (None if is_lookup else _WRAPPERS.get((name,))), words[1:]
