"""The programs that plainly write, move or remove the files they name: one small rule each."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from platforms.digest.edits import Edit, FileStatus
from platforms.digest.patches import renamed, unified_files
from platforms.shell.arguments import Arguments, names, split_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.git_command import git_parts
from platforms.shell.lexer import Word
from platforms.shell.output import Output
from platforms.shell.paths import join, looks_like_file, resolve
from platforms.shell.streams import saved, text_into
from platforms.shell.substitutions import substitutions

_BACKUP_SUFFIX = re.compile(r"(?:\.\w{1,8}|~)?")
_PERL_OPTIONS = re.compile(r"-[0-9lanpswWtTuU]*+(?:(?P<in_place>i).*+|(?P<script>[eE])(?P<code>.*+))", re.DOTALL)
_MAX_COPIES_OF_TEXT = 4
SPARE_SUFFIXES = (".bak", ".orig", ".tmp", ".backup", ".new")


@dataclass(frozen=True, slots=True)
class Invocation:
    """One program's run, as the rules see it."""

    step: LocatedCommand
    words: Sequence[Word]  # its arguments
    folder: str | None
    output: Output
    made_folders: set[str]  # by earlier `mkdir`s in the same command line

    def path(self, word: Word | None) -> str | None:
        """None also for an argument that the program complained about."""
        if word is None or self.output.blames(self.step.command.program, word.text):
            return None
        return resolve(word, self.folder)

    def paths(self, words: Iterable[Word | None]) -> list[str]:
        return [path for word in words if (path := self.path(word))]

    def edits(self, words: Iterable[Word | None], status: FileStatus) -> list[Edit]:
        return [Edit(path, status) for path in self.paths(words)]


Rule = Callable[[Invocation], Iterable[Edit]]


def remove(call: Invocation, operands: Sequence[Word], is_recursive: bool) -> Iterator[Edit]:
    for word in operands:
        if path := call.path(word):
            is_folder = is_recursive and (word.text.endswith("/") or not looks_like_file(path))
            yield Edit(path, "deleted", is_folder=is_folder)


def transfer(call: Invocation, arguments: Arguments, moves: bool) -> Iterator[Edit]:
    """`mv` and `cp`, whose last operand is either the new name or a folder to put the rest in."""
    folder_word = arguments.value("-t", "--target-directory")
    sources = arguments.operands if folder_word else arguments.operands[:-1]
    if not sources or arguments.has("-n", "--no-clobber", "-i", "-u", "--update", "--dry-run"):
        return
    target_word = folder_word or arguments.operands[-1]
    target = resolve(target_word, call.folder)
    if len(sources) == 1 and call.output.blames(call.step.command.program, target_word.text):
        return
    takes_folders = moves or arguments.has("-r", "-R", "-a", "--recursive", "--archive")
    is_into = bool(folder_word) or len(sources) > 1 or _is_folder(call, target_word, sources[0])
    for word in sources:
        source = call.path(word)
        if source is None and (word.literal or is_into or not looks_like_file(target or "")):
            continue
        new = target
        if target and source and is_into and not arguments.has("-T") and not word.text.endswith("/."):
            new = posixpath.join(target, posixpath.basename(source))
        is_folder = takes_folders and not _is_file(source or "") and not _is_file(new or "")
        if moves and source:
            edits = renamed(source, new) if new else [Edit(source, "deleted")]
            yield from (replace(edit, is_folder=is_folder) for edit in edits)
        elif new:
            is_spare = source and new.endswith(SPARE_SUFFIXES) and new.rpartition(".")[0] == source
            yield Edit(new, "added" if is_spare else "written", is_folder=is_folder)


def _is_file(path: str) -> bool:
    return looks_like_file(path) or posixpath.basename(path).startswith(".")


def _is_folder(call: Invocation, target: Word, source: Word) -> bool:
    """A log cannot show this, so go by the names: `mv a.py lib` is into a folder and `mv run.sh bin/run` is not."""
    name = posixpath.basename(target.text.replace("\\", "/"))
    if name in ("", ".", "..", "~") or resolve(target, call.folder) in call.made_folders:
        return not (name == "" and source.text.endswith("/") and target.text != "./")  # `mv old/ new/` renames
    source_name = posixpath.basename(source.text)
    return looks_like_file(source_name) and "." not in name and not _is_file(name) and name != source_name.split(".")[0]


def _rm(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words)
    if arguments.has("-i", "-n", "--dry-run", "--cached"):  # the last three are git's
        return ()
    return remove(call, arguments.operands, arguments.has("-r", "-R", "--recursive"))


def _mv(call: Invocation) -> Iterable[Edit]:
    return transfer(call, split_arguments(call.words, names("-t --target-directory -S")), moves=True)


def _cp(call: Invocation) -> Iterable[Edit]:
    return transfer(call, split_arguments(call.words, names("-t --target-directory -S")), moves=False)


def _install(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words, names("-t -m -o -g"))
    return () if arguments.has("-d") else transfer(call, arguments, moves=False)


def _mkdir(call: Invocation) -> Iterable[Edit]:
    call.made_folders.update(call.paths(split_arguments(call.words, names("-m")).operands))
    return ()


def _touch(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words, names("-d -t -r --date --reference"))
    # With options it is there to set a time.
    return () if arguments.options else call.edits(arguments.operands, "written")


def _tee(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words)
    text = text_into(call.step) if len(arguments.operands) <= _MAX_COPIES_OF_TEXT else None
    return [saved(path, text, arguments.has("-a", "--append")) for path in call.paths(arguments.operands)]


def sed_arguments(words: Sequence[Word]) -> Arguments:
    """With the files as the only operands, and `-i` among the options when it edits them in place."""
    kept: list[Word] = []
    for word in words:
        flags, in_place, _ = word.text.partition("i")
        follows_option = kept and kept[-1].raw.endswith("i") and kept[-1].raw[0] == "-"
        if follows_option and word is not words[-1] and _BACKUP_SUFFIX.fullmatch(word.text):
            kept.append(Word("-s", "-s"))  # BSD takes the backup's suffix as a word of its own
        elif in_place and flags[:1] == "-" and set(flags[1:]) <= set("nErszu"):
            kept.append(Word(flags + "i", word.raw))
        else:
            kept.append(word)
    arguments = split_arguments(kept, names("-e --expression -f --file -l"))
    if not arguments.has("-e", "--expression", "-f", "--file"):
        del arguments.operands[:1]
    return arguments


def _sed(call: Invocation) -> Iterable[Edit]:
    arguments = sed_arguments(call.words)
    return _edited_by_script(call, arguments.operands) if arguments.has("-i", "--in-place") else ()


def _edited_by_script(call: Invocation, files: Sequence[Word]) -> list[Edit]:
    excerpts = substitutions(call.words)
    return [Edit(path, "modified", excerpts=excerpts) for path in call.paths(files)]


def _perl(call: Invocation) -> Iterable[Edit]:
    in_place = has_script = False
    operands = []
    rest = iter(call.words)
    for word in rest:
        if not word.text.startswith("-"):
            operands.append(word)
        elif option := _PERL_OPTIONS.fullmatch(word.text):
            in_place |= bool(option["in_place"])
            if option["script"]:
                has_script = bool(option["code"]) or next(rest, None) is not None
    return _edited_by_script(call, operands if has_script else operands[1:]) if in_place else ()


def _awk(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words, names("-i -v -F -f"))
    library = arguments.value("-i")
    files = [word for word in arguments.operands[0 if arguments.has("-f") else 1 :] if "=" not in word.text]
    return call.edits(files, "modified") if library and library.text == "inplace" else ()


def _yq(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words)
    return call.edits(arguments.operands[1:][-1:], "modified") if arguments.has("-i", "--inplace") else ()


def _truncate(call: Invocation) -> Iterable[Edit]:
    return call.edits(split_arguments(call.words, names("-s --size -r")).operands, "modified")


def _dd(call: Invocation) -> Iterable[Edit]:
    return call.edits([replace(word, text=word.text[3:]) for word in call.words if word.text[:3] == "of="], "written")


def _output_option(options: str, valued: str) -> Rule:
    """The rule for a program that writes the file named by one of `options`."""

    def rule(call: Invocation) -> Iterable[Edit]:
        arguments = split_arguments(call.words, names(f"{options} {valued}"))
        return () if arguments.has("--output-dir") else call.edits([arguments.value(*options.split())], "written")

    return rule


def _diff_edits(call: Invocation, arguments: Arguments, default_strip: int) -> Iterator[Edit]:
    if arguments.has("--dry-run", "--check", "--stat", "--numstat", "--cached", "-R", "--reverse", "-o", "--directory"):
        return
    level = arguments.value("-p", "--strip")
    strip = int(level.text) if level and level.text in tuple("0123456789") else default_strip
    for edit in unified_files(text_into(call.step) or "", strip):
        if path := join(call.folder, edit.path):
            yield replace(edit, path=path, moved_from=join(call.folder, edit.moved_from or ""))


def _patch(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words, names("-p --strip -d -i -o -F -r"))
    if folder := arguments.value("-d"):
        call = replace(call, folder=resolve(folder, call.folder))
    if arguments.operands and not arguments.has("--dry-run", "-o"):
        return call.edits(arguments.operands[:1], "modified")
    return _diff_edits(call, arguments, default_strip=99)  # with no `-p` it keeps only the file's name


def _git_apply(call: Invocation) -> Iterable[Edit]:
    return _diff_edits(call, split_arguments(call.words, names("-p")), default_strip=1)


def _restored(call: Invocation, words: Sequence[Word]) -> list[Edit]:
    if "Updated 0 paths" in call.output.text or any(word.text in ("-p", "--patch") for word in call.words):
        return []
    # A folder does not say which of its files changed.
    paths = call.paths(word for word in words if not word.text.endswith(("/", ".")) and not word.text.startswith(":"))
    return [Edit(path, "modified", is_folder=not _is_file(path)) for path in paths]


def _git_restore(call: Invocation) -> Iterable[Edit]:
    arguments = split_arguments(call.words, names("-s --source"))
    is_index_only = arguments.has("-S", "--staged") and not arguments.has("-W", "--worktree")
    return () if is_index_only else _restored(call, arguments.operands)


def _git_checkout(call: Invocation) -> Iterable[Edit]:
    texts = [word.text for word in call.words]
    if "--" in texts:
        return _restored(call, call.words[texts.index("--") + 1 :])
    # A lone operand may be a branch, whatever it looks like, unless git says that it updated paths.
    arguments = split_arguments(call.words)
    if arguments.has("-b", "-B", "--orphan", "--track", "-t"):
        return ()
    files = arguments.operands if "from the index" in call.output.text else arguments.operands[1:]
    return _restored(call, files)


_GIT: dict[str, Rule] = {"mv": _mv, "rm": _rm, "apply": _git_apply, "restore": _git_restore, "checkout": _git_checkout}


def _git(call: Invocation) -> Iterable[Edit]:
    folder, words = git_parts(call.step)
    rule = _GIT.get(words[0].text) if words else None
    return rule(replace(call, words=words[1:], folder=folder)) if rule else ()


def may_write(program: str, arguments: Sequence[Word]) -> bool:
    """A cheap test that passes over the commonest commands of `WRITERS` that only print, such as `git status`."""
    if program == "git":
        return any(word.text in _GIT for word in arguments)
    return program in WRITERS


WRITERS: dict[str, Rule] = {
    "rm": _rm,
    "unlink": _rm,
    "mv": _mv,
    "cp": _cp,
    "install": _install,
    "mkdir": _mkdir,
    "touch": _touch,
    "tee": _tee,
    "sponge": _tee,
    "sed": _sed,
    "gsed": _sed,
    "perl": _perl,
    "ruby": _perl,
    "awk": _awk,
    "gawk": _awk,
    "yq": _yq,
    "truncate": _truncate,
    "dd": _dd,
    "sort": _output_option("-o --output", "-k -t"),
    "curl": _output_option("-o --output", "-H -d -X -u -A -w -F -e -b -m"),
    "wget": _output_option("-O --output-document", "-o -P -U"),
    "patch": _patch,
    "git": _git,
}
# These go on to their other files after one that fails.
KEEPS_GOING = names("rm mv cp touch tee sed gsed")
