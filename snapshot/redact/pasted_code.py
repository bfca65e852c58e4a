"""Recognise code, diffs and stack traces that were pasted without a fence.

This is a judgement by the shape of lines. A passage goes when at least two of its lines read as code; one short line
among prose stays unless it is indented as a block, because it is more often a command or a name
than a file's body.
"""

import re

from snapshot.patterns import lazy

OMITTED = "[code omitted]"

_NAME = r"[A-Za-z_$@][\w$]*+(?:(?:\.|->|::)\w++|\[[^\]\n]{0,60}+\])*+"
_OPENINGS = (
    r"(?:(?:export|default|public|private|protected|static|async|pub|final|abstract|override|data) )*+"
    r"(?:(?:def|fn|func|fun|function\*?) (?:\([^)\n]{0,60}\) )?\w++ ?[(<\[]|class \w++(?:[(<]|:\r?$| \{| extends )"
    r"|(?:const|let|var|val) (?:mut )?(?:\w++(?:: [^=\n]{1,60})? ?=|[{\[]))",
    r"import (?:[\w.]++(?:, [\w.]++)*+(?: as \w++)?;?\r?$|[{(*\"']|\w++ from [\"'])|from [\w.]++ import [\w(*]",
    r"package [\w.]++;?\r?$|#(?:include ?[<\"]|define \w|ifn?def \w|pragma \w|!/|\[\w)|<\?(?:php|xml)|<!DOCTYPE",
    rf"{_NAME}(?:, {_NAME}){{0,5}}(?:: [\w\[\], |.]{{1,60}}?)? ?(?:[-+*/|:]?=)(?![=>]) ?+(?!(?:[a-z]++,? ){{3}})\S",
    rf"(?:await |new |go |defer )?{_NAME}!?\((?:[^\n]*\)[;,]?)?\r?$",
    r"(?:if|elif|for|while|with|except) [^\n]*[(\[=<>._][^\n]*:\r?$|(?:else|try|finally|except(?: \w++)?):\r?$",
    r"(?:for \w++(?:, \w++){0,5} in|(?:if|elif|while)(?: not)?) \w++:\r?$",
    r"(?:return|raise|throw|yield|assert)(?: (?:new |not )?\S++\r?$| (?:new |not )?[\w.]*+(?:[(\[{\"']| [-+*/=<>%]))",
    r"[)\]}]++[,;]?\r?$|\} ?(?:else|catch|finally)|@[\w.]++(?:\(|\r?$)|\"[^\"\n]{1,80}+\": ?[\[{\"0-9tfn-]|>>> \S",
    r"</?[a-z][\w-]*+(?: [\w:@-]++=[^\n]*|>[^\n]*</\w++)?/?>\r?$",
    r"SELECT [^\n]*(?:,|\*|FROM)|(?:FROM|WHERE|(?:LEFT |INNER )?JOIN|(?:GROUP|ORDER) BY|INSERT INTO|CREATE TABLE) \S",
    r"select [^\n]*(?:,|\*|from \w++;?)\r?$|select \w++(?:\.\w++)?, ",
    r"(?:from|where) [\w.]++(?: [a-z]{1,2})?(?:\r?$| [=<>])",
    r"(?:class [A-Z][\w:]*+(?: < [\w:]++)?|module [A-Z][\w:]*+|def [\w.]++[?!]?)\r?$",
    r"[^\n]*(?:; then|; do| do \|[^|\n]++\|)\r?$",
    r"(?:RUN|COPY|WORKDIR|ENTRYPOINT|CMD|EXPOSE) \S|[.#]?[\w :.#>-]{1,80}+\{ ?[\w-]++:[^\n]*\}\r?$",
    r"Traceback \(most recent|File \"[^\"\n]++\", line [0-9]|at [^\n]*(?::[0-9]++\)?|Method\)|Source\))\r?$",
    r"goroutine [0-9]++ \[|\S+\.go:[0-9]++ \+0x|diff --git |--- (?:a/|/dev/null)|\+\+\+ \S|@@ |\*\*\* Begin Patch",
    r"(?![-*+] |[0-9]++[.)] )(?:[^\n]*\{|(?=[^\n]*[(=:_.])(?!(?:[A-Za-z']++,? ){4})[ -~]*;)\r?$",
)
# Line numbers, quoting and diff signs that came along with the paste.
_GUTTER = r"(?:> )?(?: {0,6}[0-9]{1,5}(?:[\t→:]| ?\|| {2})|[-+](?! \S|-))?[ \t]*+"
_CODE_LINE = lazy(rf"{_GUTTER}(?:{'|'.join(_OPENINGS)})", re.ASCII | re.MULTILINE)
_CONTINUATION = lazy(
    r"[ \t]|(?:> ?)?(?://|/\*|\*/|\"\"\"|'''|#(?!#)|[0-9]{1,5}[\t→]|[\[{(]\s*$|(?:end|fi|done)\s*$)|>  "
)
_COMMENT = lazy(r"//|/\*| ?\*/| \* |#(?![#0-9])")
_HEREDOC = lazy(r"<<-? ?['\"]?([A-Z]{2,20})\b[^\n]{0,200}+\n")
_DIFF_START = lazy(r"diff --git |--- (?:a/|/dev/null)|@@ |\*\*\* Begin Patch")
_DIFF_LINE = lazy(r"[-+ \\@]|\*\*\* |index |(?:new|deleted) file |rename |similarity ")
_LIST_ITEM = lazy(r" {0,3}(?:[-*+]|[0-9]{1,3}[.)]) ")
_BEFORE_BRACE = lazy(r"([^\W\d_][^(){}\[\]<>=;\"#]*+)(?:= ?)?\{\s*+")
_SIGN_OF_SPEECH = lazy(r"(?:^| )(?:I|(?i:the|its|it's|here|my|please|why|what|getting|got|said|says))[ ,:]|[一-鿿]{2}")
_LINE_JUDGED = 400
_LONGEST_LONE_LINE = 120


def omit_pasted_code(text: str) -> str:
    if "\n" not in text and not _is_dense(text):
        return text
    lines = (_omit_heredocs(text) if "<<" in text else text).split("\n")
    kept: list[str] = []
    done = 0
    for start in [number for number, line in enumerate(lines) if line and _is_code(line)]:
        if start < done:
            continue
        end = _passage_end(lines, start)
        if end - start > 1 or _is_dense(lines[start]) or _is_set_off(lines, start):
            while start > done and _COMMENT.match(lines[start - 1]):
                start -= 1
            kept += (*lines[done:start], _words_before_data(lines[start]) + OMITTED)
            done = end
    return "\n".join(kept + lines[done:])


def _omit_heredocs(text: str) -> str:
    kept: list[str] = []
    done = 0
    while (opening := _HEREDOC.search(text, done)) and (end := text.find(f"\n{opening[1]}", opening.end())) >= 0:
        kept += (text[done : opening.end()], OMITTED)
        done = end
    return "".join(kept) + text[done:]


def _words_before_data(line: str) -> str:
    """People paste JSON on the line that they were typing: `here is what I get: {`."""
    found = _BEFORE_BRACE.fullmatch(line, 0, _LINE_JUDGED + 1)
    return found[1].rstrip() + " " if found and _SIGN_OF_SPEECH.search(found[1]) else ""


def _is_set_off(lines: list[str], number: int) -> bool:
    """Whether the line begins what Markdown takes for a code block: indented, after a blank line."""
    return number > 0 and lines[number].startswith(("    ", "\t")) and not lines[number - 1].strip()


def _is_code(line: str) -> bool:
    return _CODE_LINE.match(line, 0, _LINE_JUDGED) is not None


def _is_dense(line: str) -> bool:
    """Whether one line is long enough, and full enough of punctuation, to be a body of code by itself."""
    if len(line) <= _LONGEST_LONE_LINE:
        return False
    narrow = line.encode("ascii", "replace")
    return (len(narrow) - len(narrow.translate(None, b"(){}[];="))) * 16 > len(line)


def _passage_end(lines: list[str], start: int) -> int:
    """The index after the last line that belongs with the code at `start`."""
    end, is_diff = start, False
    for number in range(start, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        is_diff = is_diff or _DIFF_START.match(line) is not None
        follows_directly = number == end
        if _is_code(line) or (is_diff and _DIFF_LINE.match(line) and (follows_directly or line[:2] != "- ")):
            end = number + 1
        elif not _CONTINUATION.match(line) or _LIST_ITEM.match(line):
            break
        elif follows_directly or line[0] != "#":  # after a gap, "#" is a heading unless more code follows
            end = number + 1
    return end
