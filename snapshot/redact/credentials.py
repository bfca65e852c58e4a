"""Find credentials in text, by their own shape or by where they stand.

Every rule waits behind a substring test and then looks only at a bounded stretch around each occurrence, so ordinary
text costs a few passes at C speed and hostile text stays linear.
"""

import re
import string
from collections.abc import Iterator

from snapshot.patterns import lazy
from snapshot.redact.credential_labels import labelled_credentials
from snapshot.redact.credential_values import Credential, is_noise, is_reference, looks_random, looks_real, occurrences

_VENDOR_SHAPES = (
    r"gh[pousr]_[A-Za-z0-9]{20,}",
    r"github_pat_\w{20,}",
    r"gl(?:pat|ptt|rt|dt|sa|c)[-_][\w-]{16,}",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    r"(?:AKID|LTAI)[A-Za-z0-9]{16,}",
    r"AIza[\w-]{30,}",
    r"(?:GOCSPX-|ya29\.|1//0)[\w-]{20,}",
    r"(?:xox[abeoprs]|xapp)-[\w-]{14,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{12,}",
    r"SG\.[\w-]{16,64}\.[\w-]{16,}",
    r"pypi-Ag[\w-]{30,}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{30,}",
    r"(?:whsec|npm|hf|gsk|r8|sbp|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api|ntn|pul|rubygems)_[A-Za-z0-9]{24,}",
    r"(?:dapi|key-|SK)[0-9a-f]{32}\b",
    r"[0-9a-f]{32}(?:-us[0-9]{1,2}|\.[A-Za-z0-9]{16})\b",
    r"(?:sk-|NRAK-)[A-Za-z0-9]{19,}",
    r"[0-9]{8,10}:AA[\w-]{32,}",
    r"eyJ[\w-]{8,2000}+\.[\w-]{8,}+(?:\.[\w-]*+)*",
)
# Ordinary names begin like these too, so the rest must look random.
_AMBIGUOUS_PREFIX = (
    r"(?:(?:p?c)?sk[-_]|xai-|pplx-|nvapi-|tvly-|hv[sb]\.|dckr_pat_|sntry[su]_|lsv2_|figd_|nfp_|sb_secret_|PMAK-|ATATT"
    r"|sq0...-|xkeysib-|tskey-|pscale_(?:pw|tkn)_)"
)
_VENDOR_TOKEN = lazy(
    rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=/bot)|(?<=%3D))"
    rf"(?:{'|'.join(_VENDOR_SHAPES)}|(?P<ambiguous>{_AMBIGUOUS_PREFIX}[\w-]{{16,}}))",
    re.ASCII,
)
# No word ends like these, so they count even with letters glued on, as in the name of a file.
_GLUED_TOKEN = lazy(
    r"A[KS]IA[A-Z0-9]{16}|gh[pousr]_[A-Za-z0-9]{30,}|sk-[A-Za-z0-9]{20}T3BlbkFJ\w+|SG\.[\w-]{22}\.[\w-]{16,}"
    r"|(?:github_pat_|glpat-|AIza|GOCSPX-|xox[abeoprs]-|[sr]k_live_|sk-(?:ant|proj|or-v1)-|pypi-Ag|whsec_|shpat_)[\w-]{20,}"
    r"|(?:npm|hf|gsk)_[A-Za-z0-9]{34,}",
    re.ASCII,
)
_TOKEN_BYTES = (string.ascii_letters + string.digits + "_-.:/+~").encode()
_TOKEN_MASK = bytes(ord("x") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))
_SHORTEST_TOKEN = b"x" * 19
# Every vendor's shape but a JWT's holds this many letters, digits, dashes and underscores in a row. Most paths do not.
_LONG_PIECE = b"x" * 16
_PIECE_MASK = bytes(ord("x") if byte in _TOKEN_BYTES and byte not in b".:/+~" else ord(" ") for byte in range(256))

# A whole word that is no address, file name or checksum.
_OPAQUE_WORD = lazy(r"(?!sha[0-9]|[/.~]|.*\.[a-z]{1,4}\b)[\w/.+~-]{24,}(?<!\.)", re.ASCII)
_HEX_OR_UUID = lazy(r"[0-9a-f]{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NAMED_A_CREDENTIAL = lazy(
    r"(?:key|token|secret|passw|credential|(?<![a-z])pat\b|密钥|秘钥|令牌|密码)"
    r"(?:(?!commit|sha|hash|digest|revision|(?<![a-z])(?:uu)?id\b|提交|[.。;]\s).)*\Z",
    re.IGNORECASE | re.DOTALL,
)
_COMMIT_LENGTH = 40
_NEARBY = 60  # characters

_KEY_BLOCK = lazy(r"private key(?: block)?-----(?P<body>(?:[^-]++|-(?!----))*+)(?P<closed>-----end)?", re.IGNORECASE)
_KEY_MATERIAL = lazy(r"[A-Za-z0-9+/=]{16}")
_UNCLOSED_KEY = lazy(r"(?:(?:\\[nr]|[\s\"'+,#>])*+(?:(?:Proc-Type|DEK-Info|Version):[^\n\\]*+|[A-Za-z0-9+/=]{16,}+))++")

_PASSWORD_AT_END = lazy(r""":([^\s:"'`]++)\Z""")

_ARGUMENT = r"""(?:'(?P<single>[^'\n]{1,200})'|"(?P<double>[^"\n]{1,200})"|(?P<bare>[^\s'"`-][^\s'"`]{0,200}))"""
_SAME_COMMAND = r"(?:[^\n|;&\\]|\\\n?){0,300}?"
# Each pattern starts at its lower-case needle, and its last group to match is the credential.
# They are tried only on text that holds a URL, a command's option or one of the last two needles.
_PLACES = tuple(
    (needle, lazy(pattern, re.ASCII))
    for needle, pattern in (
        ("://", r"://[^\s:/'\"]{0,100}+:(?![0-9]{1,5}[/?,])((?:\\\"|[^\s/'\"]){1,300})@(?=[\w\[$<{%/])"),
        ("://", r"://[^\s:/@'\"]{1,100}+:(?![0-9]{1,5}\b)([\w+=/-]{1,100}+)@(?=\w)"),
        ("://", r"://(?=[a-zA-Z]{0,40}[0-9])([\w-]{20,200}+):?@"),
        ("://", r"://hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,200})"),
        ("://", r"://discord(?:app)?\.com/api/webhooks/[0-9]{1,30}/([\w-]{20,200})"),
        ("curl", rf"curl\b{_SAME_COMMAND}\s(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =])"
                  r"""(?:'[^\s:']{0,100}:([^'\n]{1,200})'|"[^\s:"]{0,100}:([^"\n]{1,200})"|"""
                  rf"""(?=[\w$-]{{16,200}}:\s)([\w$-]+)|[^\s:]{{0,100}}:{_ARGUMENT})"""),
        ("mysql", rf"mysql\w{{0,10}} {_SAME_COMMAND}(?<=\s)-p{_ARGUMENT}"),
        ("mariadb", rf"mariadb[\w-]{{0,10}} {_SAME_COMMAND}(?<=\s)-p{_ARGUMENT}"),
        ("mongo", rf"mongo(?:sh|dump|restore|export|import)? (?=[-m\"']){_SAME_COMMAND}(?<=\s)-p {_ARGUMENT}"),
        ("sshpass", rf"sshpass +-p ?{_ARGUMENT}"),
        ("redis-cli", rf"redis-cli{_SAME_COMMAND}\s-a {_ARGUMENT}"),
        ("sqlcmd", rf"sqlcmd{_SAME_COMMAND}\s-P ?{_ARGUMENT}"),
        ("twine", rf"twine{_SAME_COMMAND}\s-p {_ARGUMENT}"),
        ("secret set ", rf"secret set {_SAME_COMMAND}\s(?:-b |--body[ =]){_ARGUMENT}"),
        (" login ", rf" login (?:\S{{1,100}} )?(?=-){_SAME_COMMAND}(?<=\s)-p {_ARGUMENT}"),
        ("identified ", r"(?i)identified (?:with \w{1,40} )?by '([^'\n]{1,200})'"),
        (" pass:", rf" pass:{_ARGUMENT}"),
        ("bearer ", r"(?i)bearer +(?=[\w.~+/-]{0,40}[0-9]|[\w~+/-]{24})([\w.~+/-]{11,}[\w=]=*)"),
    )
)  # fmt: skip


def find_credentials(text: str, wary: bool = False) -> list[Credential]:
    """Every stretch of the text that may be a credential, in no order and possibly overlapping."""
    narrow = text.encode("ascii", "replace")  # one byte a character, so offsets hold for the text too
    folded = narrow.lower().decode("ascii")
    found = labelled_credentials(text, folded)
    if _SHORTEST_TOKEN in (words := narrow.translate(_TOKEN_MASK)):
        found += _tokens(text, words + b" ", narrow.translate(_PIECE_MASK), wary)
    # One character is found many times faster than a word, and most texts lack it.
    has_dash = "-" in folded
    if has_dash and "-----" in folded:
        found += _private_keys(text, folded)
    has_address = "/" in folded and "://" in folded
    if has_address or (has_dash and " -" in folded) or "bearer " in folded or "identified " in folded:
        found += _placed_credentials(text, folded)
    if "@" in folded and "@tcp(" in folded:
        found += _go_connection_passwords(text, folded)
    return found


def _tokens(text: str, words: bytes, pieces: bytes, wary: bool) -> Iterator[Credential]:
    end = 0
    while (start := words.find(_SHORTEST_TOKEN, end)) >= 0:
        end = words.find(b" ", start)
        may_be_vendors = pieces.find(_LONG_PIECE, start, end) >= 0 or "eyJ" in text[start:end]
        for match in _VENDOR_TOKEN.finditer(text, start, end) if may_be_vendors else ():
            if not match["ambiguous"] or looks_random(match[0]):
                yield Credential(*match.span(), looks_real(match[0]))
        for match in _GLUED_TOKEN.finditer(text, start, end) if may_be_vendors else ():
            if looks_random(match[0]):
                yield Credential(*match.span(), False)
        if wary:
            yield from _opaque_words(text, start, end)


def _opaque_words(text: str, start: int, end: int) -> Iterator[Credential]:
    """Hex is nearly always a hash or an id, so it counts only soon after a word such as "key"."""
    start = text.rfind(":", start, end) + 1 or start
    if match := _OPAQUE_WORD.match(text, start, end):
        word = match[0]
        is_hex = len(word) != _COMMIT_LENGTH and _HEX_OR_UUID.fullmatch(word)
        if _NAMED_A_CREDENTIAL.search(text, max(0, start - _NEARBY), start) if is_hex else is_noise(word[:200]):
            yield Credential(*match.span(), False)


def _private_keys(text: str, folded: str) -> Iterator[Credential]:
    for position in occurrences(folded, "private key"):
        block = _KEY_BLOCK.match(text, position)
        if not block or "-----end" in folded[max(0, position - 24) : position]:
            continue
        start, end = block.span("body")
        if block["closed"] and _KEY_MATERIAL.search(text, start, end):
            yield Credential(start, end, end - start > 40)
        elif material := _UNCLOSED_KEY.match(text, start, end):
            yield Credential(start, material.end(), material.end() - start > 40)


def _go_connection_passwords(text: str, folded: str) -> Iterator[Credential]:
    for end in occurrences(folded, "@tcp("):
        match = _PASSWORD_AT_END.search(text, max(0, end - 100), end)
        if match and not is_reference(match[1]):
            yield Credential(*match.span(1), looks_real(match[1]))


def _placed_credentials(text: str, folded: str) -> Iterator[Credential]:
    for needle, pattern in _PLACES:
        position = folded.find(needle)
        while position >= 0:
            match = pattern.match(text, position)
            if match and match.lastindex and not is_reference(value := match[match.lastindex]):
                yield Credential(*match.span(match.lastindex), looks_real(value))
            position = folded.find(needle, match.end() if match else position + 1)
