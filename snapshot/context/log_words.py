"""How logs say that something went wrong, and which parts of a line change from one repeat to the next."""

import re

_ERROR_WORDS = (
    "errors?|err|erro|errno|fatal|fail(?:s|ed|ing|ures?)?|panic(?:ked)?|critical|crit|severe|emerg|exception|traceback"
    "|abort(?:ed|ing)?|crash(?:ed)?|denied|refused|rejected|killed|timed out|timeout (?:after|exceeded|expired|while)"
    "|deadline exceeded|deadlock|segfault|segmentation fault|core dumped|stack overflow|overflowed|uncaught|unhandled"
    "|cannot|can't|could not|couldn't|unable to|not found|no such|no space left|out of memory|undefined reference"
    "|assertion|caused by|not ok|connection reset|broken pipe|unreachable|corrupt(?:ed|ion)?"
)
_NOTHING = r"\"?[=:] ?(?:0|null|nil|none|false)\b(?![.:])"  # as in "errors: 0"
_REQUEST = r"(?:HTTP/[\d.]+\"?|\b(?:GET|POST|PUT|PATCH|DELETE) /\S*+(?: ->| -)?) "
_ERRORS = (
    # Not in a path or a flag, and not "0 errors".
    rf"(?<![\w/-])(?<![,;] 0 )(?!(?<=\b0 )\w+s\b)(?<!\bno )(?i:(?:{_ERROR_WORDS})(?![\w/]|{_NOTHING}))",
    r"(?:Error|Exception|OOMKilled|BackOff)\b|\b(?:ERROR|FATAL|CRITICAL|CONFLICT)\b",
    rf"_error(?=: )(?!{_NOTHING})",
    r"\bERR_[A-Z]|_(?:ERROR|FAILED|FAILURE)\b(?!=)|\bSIG(?:SEGV|ABRT|KILL|BUS)",
    r"\bE(?:NOENT|ACCES|PERM|CONN[A-Z]+|ADDRINUSE|PIPE|TIMEDOUT|NOSPC|EXIST|NOMEM|NOTFOUND|MFILE)\b",
    # The levels of pytest, glog, logcat, nginx and pino, and the marks of make and of test runners.
    r"^E   |^[EF]\d{4} |(?:^|(?<=\d ))[EF][/ ][\w.-]++ *+[(:]|\[(?:E|F|alert)\]|\"level\": ?[56]0\b|: \*\*\* ",
    rf"{_REQUEST}5\d\d\b|\bstatus\"?[=:] ?5\d\d\b|(?i:exit(?:ed with)? (?:code|status):? [1-9])",
    "[✗✘✕✖❌]|● [^●›]++› |错误|失败|异常|出错|报错|无法|崩溃|拒绝|找不到|(?:连接|请求|已)超时",
)
# The guard spares trying every form at places where none can begin.
ERROR = re.compile(rf"(?![0-9 .]|(?<=[a-z])[a-z])(?:{'|'.join(_ERRORS)})")
WARNING = re.compile(r"(?i)warn|deprecat|警告")
# A number that is a result, so that a line with another one is no repeat.
STATUS = re.compile(
    rf"(?:{_REQUEST}|(?i:\b(?:status|(?:status|exit|return)[_ ]?code|exit|rc))\"?[=: ]+)(-?\d{{1,3}})\b"
)
TIME = re.compile(r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\b\d\d:\d\d:\d\d(?:[.,]\d++)?|\d{4}-\d\d-\d\d")
_HASH_OR_UUID = r"\b[0-9a-f]{8}(?:-?[0-9a-f]{4}){0,14}+[0-9a-f]{0,3}\b"
_MINUS = r"(?:(?<![^\s=:(\[])-)?"  # not the hyphen in a name or a range
_WITH_THOUSANDS = r"(?<!,)\d{1,3}(?:,\d{3})++(?![\d,])(?:\.\d++)?"
_WITH_EXPONENT = r"\d(?:\.\d++)?e[-+]\d++"
NUMBER = re.compile(rf"{_HASH_OR_UUID}|{_MINUS}(?:{_WITH_THOUSANDS}|{_WITH_EXPONENT}|\d[\da-f.]*+)")
NAME = re.compile(r"""(?<!\S)(?=[^\s#/\\_.=:@"']*+[#/\\_.=:@"']\S)\S++""")  # a word with a sign inside
