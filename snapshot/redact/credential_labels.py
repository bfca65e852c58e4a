"""Find credentials that a label gives away: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, "the password is …".

The label says how strong the suspicion is, the link says whether a value follows at all, and the value itself
decides the rest, so that code such as `token = next(tokens)` or `password: str` stays.
"""

import re
from enum import IntEnum
from functools import lru_cache

from snapshot.patterns import lazy
from snapshot.redact.credential_values import Credential, is_reference, looks_random, looks_real, occurrences
from snapshot.redact.ordinary_values import is_ordinary


class _Suspicion(IntEnum):
    NONE = 0
    FAINT = 1  # `key`, `token_id`: only a long random value counts
    TOKEN = 2  # any value that is more than a plain word
    PASSWORD = 3  # plain words too


_NEEDLES = ("pass", "pw", "secret", "token", "key", "auth", "credential", "cookie", "sig=", "signature=")
_CHINESE_LABELS = ("密码", "密碼", "口令", "密钥", "秘钥", "密鑰", "金鑰", "私钥", "令牌", "凭证", "授权码")
_SUFFIX = r"(?:_(?:[0-9]+|value|base|prod|production|dev|test|staging|live|old|new|b_64|base_64|hex|str|plain))*$"
_LABELS = tuple(
    (suspicion, lazy(pattern))
    for suspicion, pattern in (
        (_Suspicion.NONE, r"public|(?:^|_)pub_?key|author(?!i[sz]ation)|key(?:word|board)"),
        (_Suspicion.NONE, r"_(?:name|path|file|arn|ref|pattern|regexp?|prefix)$"),
        (
            _Suspicion.PASSWORD,
            rf"(?:pass_?(?:wor[dt]|wd|phrase|code)|(?:_|require|store|key)pass|pwd|(?:^|_)pw|secret"
            rf"|secret_?(?:access_?)?key){_SUFFIX}",
        ),
        (
            _Suspicion.TOKEN,
            r"(?:token|credentials?|authorization|cookie|(?:^|_)(?:auth|pass)|(?:api|access|private|auth|app|account"
            rf"|client|master|signing|encryption|license|subscription|service|admin|ssh)_?key(?:_data)?){_SUFFIX}",
        ),
        (_Suspicion.FAINT, r"(?:^|_)(?:key|sig|signature)$|password|secret|token(?:_|s$)|api_?key|access_?key"),
    )
)
_NAME_BEFORE = lazy(r"[\w-]{0,48}", re.ASCII)
_NAME_PIECE = lazy(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")

_LINK = r"""
    (?P<close>(?:\\?["'`]\]?|\*\*)?)
    (?:(?P<assign>(?::\ ?[\w.&\[\]|' ]{1,30}?\ =|\ (?:string|text)\ =
                   |[ \t]{0,40}+(?::=|=>|\?=|=(?!=)|:(?!:)|[：＝]))
                  (?:\*\*(?=\s))?(?:\ [|>]-?\r?\n[ \t]{1,40}+
                   |\ \(\s{1,40}+(?=["'])|\s{1,40}+(?=["'`]|[\w+/=.-]{8,200}+\r?(?:\n|$))|[ \t]{0,40}+))
      |(?P<element>>(?=[^<>\n]{1,200}+</)|\r?\n[ \t]{1,40}+value:\ |\ value=)
      |(?P<told>(?:\ (?:for|of|to|on)(?:\ [\w.@-]{1,30}+){1,7}?|\ \([\w ]{1,30}+\))?
               (?:\ (?:is|was|to|(?:should|will)\ be|->|[-–—→]|\|\|?|\?\?)|'s|(?=:))(?:\ now|\ set\ to)?:?\s{1,4}+
               |\ ?(?:[是为為]|[改设][为成]|设置[为成])[:：]?\ ?)
      |(?P<beside>(?:\ ?==\ ?|,\ ?|\()(?=["'])|[ \t]{1,8}+|(?<=[^\x00-\x7f])))
    (?:[bfru@]?(?P<quote>\"\"\"|\\?["']|[`“‘「]))?
    (?P<scheme>(?i:bearer|basic|token|digest|negotiate|bot|apikey)\ )?(?=\S)
"""
_AFTER_LABEL = lazy(rf"(?P<name>[\w-]{{1,48}}+|[^\x00-\x7f]{{2}}码?){_LINK}", re.VERBOSE | re.ASCII)
_CLOSING_QUOTES = {"“": "”", "‘": "’", "「": "」"}
_BARE_VALUE = lazy(r"(?:(?![&;,][\w-]{1,40}=|\\[nr\"]|</)[!#-&(-_a-~])*+")
_REST_OF_HEADER = lazy(r"[^\n\"'`]*+")
_JUDGED_LENGTH = 200
# What stands before a word that labels nothing: a choice `a ? "pass" : "fail"`, an attribute such as `class="pass">`,
# or a variable of the shell as in `${TOKEN:?}` and `$PWD:/app`.
_NO_LABEL = lazy(
    r"""(?:\? ?["'][\w-]++["'] ?:\s*+["']?|\b(?:class|className|for|htmlFor|value)=\\?["'][\w -]++\\?["']>"""
    r"|\$\{\w++:(?=[?+0-9])|\$PWD:)"
)
_VERDICT = "PASS"  # a test runner's
_PASSWORD_MANAGERS = ("1Password", "KeePass", "LastPass", "NordPass", "ProtonPass")

_EXPRESSION = lazy(r"[&*!+:(\[{]*+[A-Za-z_$][\w$]*+(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*+)*+(?P<call>[!.]?[(\[<{].*)?")
_OPENS_CODE = lazy(r"&[A-Z][\w.]*+\{\}?,?|[A-Za-z_]++\)++\.[a-z][A-Za-z]*+\(.*")
_FIELD_NAME = lazy(r"[a-z_]*(?:password|passwd|secret|token)_?[0-9]")
_FILE_PATH = lazy(r"(?:[\w.-]++/)++[\w-]++\.[a-z]{1,4}(?::.*)?")
_LAST_WORD = lazy(
    r"(?!(?:in)?(?:correct|secure)\b|blank|valid|short|strong|right|there|below|above|unset|known|shown|hidden|secret|weak)"
    r"[A-Za-z]{5,40}+(?<!ed)(?<!ing)(?<![bp]le)(?<!case)(?<!ent)(?<!ary)(?<!ory)(?<!ive)(?<!ly)(?<!en)(?:[.,;!\n]|$)"
)
_ODD_LETTERS = lazy(r"[A-Z]{10,}|(?=.*[a-z])(?=(?:[a-z]*+[A-Z]){3})[A-Za-z]{8,40}")
_PLAIN_WORDS = lazy(r"[A-Z]?[a-z]+(?:[A-Z][a-z]+|[-_ /'.,:]{1,2}[A-Z]?[a-z]+)*[.:!?]?|[A-Z]+(?:_[A-Z]+)+")
_NAMES_A_CREDENTIAL = lazy(r"pass|pwd|(?:^|_)pw(?:_|$)|secret|token|key|auth|cred", re.IGNORECASE)
_NO_SECRET = lazy(
    r"none|null|nil|undefined|true|false|yes|no|on|off|str|string|bytes|int|bool|boolean|number|any|text|object|value"
    r"|options?|flags?|arguments?|parameters?|fields?|bcrypt|scrypt|hash(?:ed)?|plaintext|missing|wrong|invalid|tbd"
    r"|required|optional|empty|await|new|not|lambda|self|this|async|function|inherit|read|write|data|input|unknown"
    r"|and|or|for|with|when|if|in|as|the|instead"
    r"|[uif](?:nt)?(?:8|16|32|64)|(?:sha|md|aes|rsa|base|utf|argon|oauth|pbkdf|[hre]s|ed)-?[0-9]{1,5}(?:id|[-_]\w{1,8})?|[0-9]{1,3}"
    r"|[0-9]+-[a-z]+|(?:https?://|~/|\.\.?/|/[a-z]+/).*|[\W_]*",
    re.IGNORECASE,
)


def labelled_credentials(text: str, folded: str) -> list[Credential]:
    """`folded` is the text in lower-case ASCII, with the same offsets."""
    starts = [start for needle in _NEEDLES if needle in folded for start in occurrences(folded, needle)]
    if not text.isascii():
        starts += [start for label in _CHINESE_LABELS if label in text for start in occurrences(text, label)]
    credentials, done = [], 0
    for start in sorted(starts):
        if start >= done and (link := _AFTER_LABEL.match(text, start)):
            found = _credential_after(text, link)
            done = found.end if found else link.end("name")
            if found:
                credentials.append(found)
    return credentials


def _credential_after(text: str, link: re.Match[str]) -> Credential | None:
    name = _name_of(text, link)
    if not _suspicion_of(name):
        return None
    start, quote = link.end(), link["quote"]
    end = _value_end(text, start, quote, start + _JUDGED_LENGTH)
    value = text[start:end]
    if link["beside"] and not quote and value.isalpha() and len(value) < 12 and not _is_flag(name):
        return None  # running prose, the usual case
    if is_reference(value) or _NO_SECRET.fullmatch(value):
        return None
    if not _is_credential(name, link, value, following=text[end : end + 1]):
        return None
    if _only_resembles_one(name, link, end):
        return None
    if name.lower().endswith("cookie") and not quote and (header := _REST_OF_HEADER.match(text, start)):
        end = header.end()
    elif len(value) > _JUDGED_LENGTH // 2:
        end = _value_end(text, start, quote, len(text))
    return Credential(start, end, _suspicion_of(name) > _Suspicion.FAINT and looks_real(value))


def _only_resembles_one(name: str, link: re.Match[str], end: int) -> bool:
    text, start = link.string, link.end()
    if any(found.end() == start for found in _NO_LABEL.finditer(text, max(0, link.start() - 60), start + 1)):
        return True
    value = text[start:end]
    if name in _PASSWORD_MANAGERS and link["beside"] and _PLAIN_WORDS.fullmatch(value):
        return True
    if not link["quote"]:
        whole = _BARE_VALUE.match(text, start, start + _JUDGED_LENGTH)  # with the signs that may end a sentence
        if whole and (
            is_reference(whole[0]) or is_reference(whole[0].rstrip(".,;")) or _OPENS_CODE.fullmatch(whole[0])
        ):
            return True
    elif link["scheme"] and " " in value and not looks_random(value):
        return True  # a caption that begins with "Token"
    elif link["beside"] and (value.startswith((", ", ")")) or (link["close"] and _FIELD_NAME.fullmatch(value))):
        return True  # the quote closed a string, or this is the next name in a list
    return is_ordinary(value, name, is_password=_suspicion_of(name) is _Suspicion.PASSWORD)


def _name_of(text: str, link: re.Match[str]) -> str:
    before = _NAME_BEFORE.match(text[max(0, link.start() - 48) : link.start()][::-1])
    name = (before[0][::-1] if before else "") + link["name"]
    preceding = text[max(0, link.start() - 8) : link.start()].lower()
    if name == "pass" and preceding.endswith(("tests ", "checks ")):
        return _VERDICT
    return f"api_{name}" if preceding.endswith(("api ", "access ", "secret ")) else name


def _is_flag(name: str) -> bool:
    return name.startswith("--") and not name.startswith(("--no-", "--ask-", "--with-"))


@lru_cache(maxsize=512)
def _suspicion_of(name: str) -> _Suspicion:
    if name == _VERDICT:
        return _Suspicion.FAINT
    if not name.isascii():
        return _Suspicion.PASSWORD
    words = "_".join(_NAME_PIECE.findall(name)).lower()
    return next((suspicion for suspicion, pattern in _LABELS if pattern.search(words)), _Suspicion.NONE)


def _value_end(text: str, start: int, quote: str | None, limit: int) -> int:
    if not quote:
        bare = _BARE_VALUE.match(text, start, limit)
        return start + len(bare[0].rstrip(".,;:)]}") if bare else "")
    closing = re.escape(_CLOSING_QUOTES.get(quote, quote))
    quoted = re.compile(rf"(?:(?!{closing})\\?.)*+").match(text, start, limit)
    return quoted.end() if quoted else start


def _is_credential(name: str, link: re.Match[str], value: str, following: str) -> bool:
    suspicion = _suspicion_of(name)
    if suspicion is _Suspicion.FAINT:
        is_opaque = len(value) >= 16 and " " not in value and (link["quote"] or not _is_code(value))
        return bool(is_opaque and looks_random(value))
    if _is_flag(name) and link["beside"] is not None and link["close"] != "`":  # in backticks it is talked about
        return not value.startswith("-") and not (value.isupper() and _NAMES_A_CREDENTIAL.search(value))
    if link["beside"] is not None or link["told"] is not None:
        return _stands_out(value, suspicion, link)
    if link["scheme"]:
        return len(value) >= 6 and (len(value) > 14 or not _PLAIN_WORDS.fullmatch(value))
    if link["quote"] == "`" and suspicion is _Suspicion.TOKEN and _PLAIN_WORDS.fullmatch(value):
        return False  # a name, in a list such as "auth: `AuthMiddleware` is new"
    if link["quote"] or link["element"]:
        return _is_literal_secret(value, suspicion, name)
    return _is_bare_secret(value, suspicion, name, link["assign"], following)


def _is_code(value: str) -> bool:
    """Whether it reads as a call, an attribute or an index."""
    expression = _EXPRESSION.fullmatch(value)
    if not expression:
        return value.startswith(("(", "[", "{", "!0", "!1")) or _FILE_PATH.fullmatch(value) is not None
    head = value[: expression.start("call")] if expression["call"] else value
    is_compound = expression["call"] or not value.isidentifier()
    return bool(is_compound) and not looks_random(head)


def _stands_out(value: str, suspicion: _Suspicion, link: re.Match[str]) -> bool:
    """In prose any word may follow a label, so the value has to show for itself that it is none."""
    is_password = suspicion is _Suspicion.PASSWORD
    if link["quote"] and is_password and (link["told"] or link["beside"].isspace()) and not link["close"]:
        return not _is_code(value) and not (value.isidentifier() and _NAMES_A_CREDENTIAL.search(value))
    if link["told"] and is_password and value.isalpha() and value.isascii() and _is_spelled_out(link):
        return True
    if link["told"] and is_password and _ODD_LETTERS.fullmatch(value) and not _NAMES_A_CREDENTIAL.search(value):
        return True
    if " " in value or not value.isascii() or _PLAIN_WORDS.fullmatch(value) or _is_code(value):
        return looks_random(value) and value.isalnum()
    if looks_random(value):
        return True
    has_digit = any(map(str.isdigit, value))
    if link["told"]:
        return len(value) >= (5 if is_password else 8) and (has_digit or any(sign in value for sign in "!@#$%^&"))
    is_name = "_" in value and _NAMES_A_CREDENTIAL.search(value)
    return is_password and has_digit and len(value) >= 6 and not is_name


def _is_spelled_out(link: re.Match[str]) -> bool:
    """Whether a plain word after "password is" closes the sentence and is no word for the password's state."""
    return link["told"].endswith((" is ", " is: ")) and _LAST_WORD.match(link.string, link.end()) is not None


def _is_literal_secret(value: str, suspicion: _Suspicion, name: str) -> bool:
    if value.lower() == name.lower() or value[0] in ",)+" or (not value.isascii() and value.isalpha()):
        return False
    if not _PLAIN_WORDS.fullmatch(value):
        return suspicion is _Suspicion.PASSWORD or (len(value) >= 6 and (" " not in value or looks_random(value)))
    if " " in value:  # a message about a password, or a passphrase
        return suspicion is _Suspicion.PASSWORD and value.islower() and not _NAMES_A_CREDENTIAL.search(value)
    return suspicion is _Suspicion.PASSWORD or len(value) >= 12 or "key" in name.lower()


def _is_bare_secret(value: str, suspicion: _Suspicion, name: str, assign: str, following: str) -> bool:
    is_setting = assign == "=" and (name.isupper() or _is_flag(name))
    if _is_code(value) and not (is_setting and "(" not in value and "[" not in value):
        return False
    is_shouted = assign == "=" and value.isupper() and any(map(str.isdigit, value))  # as a constant seldom is
    if (is_setting or is_shouted) and following not in (",", ")"):
        return True
    is_name = value.isidentifier() and _NAMES_A_CREDENTIAL.search(value) and not looks_random(value)
    if is_name and (not value[-1].isdigit() or "_" in value or (value.islower() and not value[-2].isdigit())):
        return False
    if "\n" in assign and not any(map(str.isdigit, value)) and not assign.strip(":= \t\r\n"):
        return False  # a word on the next line is more likely the next thing
    if not _PLAIN_WORDS.fullmatch(value):
        return len(value) >= (4 if suspicion is _Suspicion.PASSWORD else 8)
    if assign == " = " and name.islower() and "_" in value:
        return False
    # A plain word is a variable where code goes on after it, and prose where words do.
    ends_there = following in ("", "\n", "\r") or (assign == "=" and following in " &;\"'") or not assign.isascii()
    is_told = assign == ": " and following == " " and name.lower() == "password" and len(value) >= 8
    return (ends_there or is_told) and (suspicion is _Suspicion.PASSWORD or looks_random(value))
