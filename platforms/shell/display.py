"""A command as it may be stored: what was run on which files, without the code or text that it carried."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from platforms.shell.arguments import ASSIGNMENT, names, program_name, shell_script
from platforms.shell.lexer import Redirect, Token, Word, tokenize
from platforms.shell.streams import writes_file
from snapshot.redact.redactor import redact

MAX_LENGTH = 300
_MAX_REDACTED = 1500  # words are dropped whole beyond this, so no credential is cut before it is redacted
_MAX_QUOTED = 60
_MAX_WORD = 200
_MAX_NESTED_SHELLS = 3
_MAX_CARRIERS = 8
GAP = "…"  # stands for what is left out

_PRINTERS = names("echo printf print write-output write-host")
_TEXT_WRITERS = names("set-content add-content out-file new-item")
_INTERPRETERS = names(
    "python node nodejs deno bun tsx ts-node ruby perl php lua rscript julia osascript pwsh powershell swift elixir"
    " psql mysql mariadb mongosh groovy"
)
# Their first operand is a program. Each has the options that take some other value.
_PROGRAM_FIRST = {
    **dict.fromkeys(("sed", "gsed"), names("-l")),
    **dict.fromkeys(("awk", "gawk", "mawk"), names("-F -v -i")),
    **dict.fromkeys(("jq", "yq"), names("--indent")),
}
# Every quoted argument of these is code or a file's text.
_TAKES_CODE = names("eval sqlite3 duckdb apply_patch applypatch sd ed ex vim runner ssh")
_CARRIERS = _PRINTERS | _TEXT_WRITERS | _INTERPRETERS | _TAKES_CODE | _PROGRAM_FIRST.keys()
_SEARCHERS = names("grep egrep rg ag git")
_SCRIPT_OPTION = re.compile(r"-[0-9ailnpsuwxqBIOS]{0,5}[ceE]|--(?:eval|print|command|execute)|-(?i:enc\w*+|command)")
_OWN_SCRIPT_OPTIONS = {"php": "-r", "node": "-p", "nodejs": "-p", "bun": "-p", "deno": "eval"}
_ATTACHED_SCRIPT = re.compile(r"--(?:eval|print|command|execute|expression)=|-[a-z]{0,3}[ce](?=['\"])")
_EXPRESSION_OPTION = re.compile(r"-[nErszi]*e|--expression")
_LINE_RANGES = re.compile(r"[\d,$;pq +]*+")
_PATH_LIKE = re.compile(r"[\w./\\:~-]++")
_SIMPLE_SUBSTITUTION = re.compile(r"(?:\$\(|`)(?!echo|printf|sed|awk|perl|python|node)[\w ./%+-]{1,50}+[)`]")
_SUBSTITUTION = re.compile(r"[(`]")
_GROUP_ENDS = names("} done fi esac")
_KEYWORDS = names("{ ! if then else elif do while until time")


def shown(command: str) -> str:
    return _remembered(command) if len(command) <= _MAX_WORD else _shown(command)


def command_line(argv: list[str]) -> str:
    """An argv as one command; for `["bash", "-lc", script]`, the script."""
    script = shell_script(argv)
    return shlex.join(argv) if script is None else script


def _shown(command: str) -> str:
    text = redact(_outline(command, 0), wary=True)
    return text if len(text) <= MAX_LENGTH else text[: MAX_LENGTH - 1].rstrip() + GAP


_remembered = lru_cache(maxsize=512)(_shown)


def _outline(command: str, depth: int) -> str:
    tokens, is_whole = tokenize(command)
    words = [token for token in tokens if isinstance(token, Word)]
    if len(words) == len(tokens) and (script := shell_script([word.text for word in words])) is not None:
        return _outline(script, depth + 1) if depth < _MAX_NESTED_SHELLS else GAP
    if not is_whole:
        # After a quote that never closes, there is no telling code from arguments.
        tokens = tokens[: tokens.index("\n") if "\n" in tokens else -1]
    pieces, length = [], 0
    for piece in _pieces(tokens, depth):
        pieces.append(piece)
        length += len(piece)
        if length > _MAX_REDACTED:
            is_whole = False
            break
    return "".join(pieces).removesuffix(";").strip() + ("" if is_whole else " " + GAP)


def _pieces(tokens: list[Token], depth: int) -> Iterator[str]:
    group_is_captured = any(
        _ends_group(token) for token, after in pairwise(tokens) if type(after) is not Word and _captures(after)
    )
    simple: list[Word | Redirect] = []
    previous = ";"
    for token in [*tokens, "\n"]:
        if not isinstance(token, str):
            simple.append(token)
            continue
        if simple:
            is_captured = (
                group_is_captured
                or _captures(token)
                or any(_captures(part) for part in simple if type(part) is Redirect)
            )
            for at, text in enumerate(_simple_command(simple, is_captured, depth)):
                yield text if previous == "(" and not at else " " + text
            opens_block = isinstance(simple[-1], Word) and simple[-1].raw in _KEYWORDS
            previous, simple = "{" if opens_block else "", []
        if token == "\n":
            yield ";" if previous in ("", ")") else ""
            previous = previous if previous == "(" else ";"
        else:
            yield token if token in (";", ")") else " " + token
            previous = token


def _ends_group(token: Token) -> bool:
    return token == ")" or (isinstance(token, Word) and token.raw in _GROUP_ENDS)


def _captures(token: Token) -> bool:
    """Whether this sends what is printed to a file or another program."""
    if isinstance(token, Redirect):
        return writes_file(token) and token.target.text != "/dev/null"
    return token in ("|", "|&")


def _simple_command(parts: list[Word | Redirect], is_captured: bool, depth: int) -> Iterator[str]:
    words = [part for part in parts if isinstance(part, Word)]
    texts = iter(_words(words, is_captured, depth))
    last = ""
    for part in parts:
        text = next(texts) if isinstance(part, Word) else _redirection(part)
        if text != GAP or last != GAP:
            yield text
        last = text


def _redirection(redirect: Redirect) -> str:
    operator = redirect.operator
    if "<<" in operator:
        return f"{operator} {GAP}"
    return operator + ("" if operator.endswith("&") or operator[0].isdigit() else " ") + _word(redirect.target)


def _words(words: list[Word], is_captured: bool, depth: int) -> list[str]:
    texts = list(map(_word, words))
    # Not only the first word, because `xargs`, `find -exec` and other wrappers start programs too.
    programs = [program_name(word.text) for word in words]
    carriers = [at for at, program in enumerate(programs) if program in _CARRIERS]
    for at in carriers[:_MAX_CARRIERS]:
        for place in _carried(programs[at], words[at + 1 :], is_captured):
            texts[at + 1 + place] = GAP
    if len(carriers) > _MAX_CARRIERS:
        rest = carriers[_MAX_CARRIERS]
        texts[rest:] = [GAP] * (len(texts) - rest)
    if _SEARCHERS.isdisjoint(programs):
        _hide_script_options(words, texts, depth)
    if words and words[0].quoted and is_captured and (len(words) == 1 or " " in words[0].text):
        texts[0] = GAP  # PowerShell prints a bare string
    return texts


def _carried(program: str, arguments: Sequence[Word], is_captured: bool) -> Iterator[int]:
    """The places of the arguments that are code, or text on its way to a file."""
    if program in _PRINTERS:
        yield from range(len(arguments) if is_captured else 0)
    elif program in _TAKES_CODE:
        yield from (at for at, word in enumerate(arguments) if word.quoted)
    elif program in _TEXT_WRITERS:
        yield from _cmdlet_text(arguments)
    elif program in _PROGRAM_FIRST:
        places = _program_operands(arguments, _PROGRAM_FIRST[program])
        yield from (at for at in places if not _LINE_RANGES.fullmatch(arguments[at].text))
    else:
        for at, (option, _) in enumerate(pairwise(arguments), 1):
            if option.text == "-m" and program == "python":
                return
            if _SCRIPT_OPTION.fullmatch(option.text) or option.text == _OWN_SCRIPT_OPTIONS.get(program):
                yield at


def _cmdlet_text(arguments: Sequence[Word]) -> Iterator[int]:
    has_path = any(word.text.lower().endswith("path") and word.raw[:1] == "-" for word in arguments)
    option = ""
    for at, word in enumerate(arguments):
        if word.raw.startswith("-"):
            option = word.text.lower()
            continue
        if not option.endswith(("path", "encoding", "type")):
            if has_path or option == "-value":
                yield at
            has_path |= option != "-value"
        option = ""


def _program_operands(arguments: Sequence[Word], valued: frozenset[str]) -> Iterator[int]:
    has_program = False
    option = ""
    for at, word in enumerate(arguments):
        is_backup_suffix = option.endswith("i") and word.text[:1] in ("", ".") and word.text[1:].isalpha()
        if word.text.startswith("-"):
            has_program |= word.text in ("-f", "--file") or word.text.startswith("--expression=")
            if word.text.startswith("-e") and len(word.text) > 3:
                has_program = True
                yield at
        elif _EXPRESSION_OPTION.fullmatch(option):
            has_program = True
            yield at
        elif not has_program and word.text and option not in valued and not is_backup_suffix:
            has_program = word.text not in ("e", "eval")  # yq's verb
            yield at
        option = word.text if word.text.startswith("-") else ""


def _hide_script_options(words: list[Word], texts: list[str], depth: int) -> None:
    """Whatever the program, a quoted value of `-c` or `-e` is most likely a script."""
    for at, (option, value) in enumerate(pairwise(words), 1):
        if value.quoted and option.text[:1] == "-":
            script = shell_script([words[at - 2].text, option.text, value.text])
            if script is not None and depth < _MAX_NESTED_SHELLS:
                texts[at] = f"'{_outline(script, depth + 1)}'"
            elif _SCRIPT_OPTION.fullmatch(option.text):
                texts[at] = GAP


def _word(word: Word) -> str:
    if word.literal and word.raw == word.text and len(word.raw) <= _MAX_WORD and "=" not in word.raw:
        return word.raw
    raw = word.raw.replace("\\\n", "")
    if attached := _ATTACHED_SCRIPT.match(raw):
        return attached[0] + GAP
    is_long = len(raw) > (_MAX_QUOTED if word.quoted and not _PATH_LIKE.fullmatch(word.text) else _MAX_WORD)
    holds_commands = not word.literal and _SUBSTITUTION.search(_SIMPLE_SUBSTITUTION.sub("", raw[:_MAX_WORD]))
    assignment = ASSIGNMENT.match(raw)
    is_text = assignment and word.quoted and " " in word.text
    if is_long or holds_commands or is_text or "\n" in word.text:
        return (assignment[0] if assignment and len(assignment[0]) < _MAX_QUOTED else "") + GAP
    return raw
