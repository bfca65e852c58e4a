"""How tests assert, in the usual languages, and how much one assertion demands compared with another."""

import re
from enum import IntEnum

from snapshot.patterns import lazy

# Matches a stripped line that starts an assertion.
ASSERTION = lazy(
    r"(?:await |try |return |with |self\.|this\.|t\.|\$this->|(?:self|static)::|(?:np|pd)\.testing\.|Assertions\.)*+"
    r"(?:(?:debug_|prop_)?assert(?!\w* *+(?:=|:=))|refute|#?expect(?:Later|Exception\w*+)?(?:\.soft)? ?[({]|Expect\("
    r"|#require\(|require\.[A-Z]|(?:Collection|String|Classic)?Assert\.|XCTAssert|pytest\.raises\(|is_expected\b"
    r"|(?:ASSERT|EXPECT|BOOST_CHECK|BOOST_REQUIRE|TEST_ASSERT|REQUIRE|CHECK)\w*+ ?\(|verify ?[({])"
    r"|[\w.()\[\]]+?(?:\.assert_\w++\(|\.[Ss]hould(?:\b|[A-Z])| should[A-Z]|\.must_)"
    r"|\.andExpect\(|(?:\$\w++)?->assert[A-Z]"
)
# In Go, the assertion is the `if` above such a line.
REPORTS_FAILURE = lazy(r"[tb]\.(?:Error|Fatal|Fail)")

_STRING = lazy(r"\"(?:[^\"\\]|\\.)*+\"|'(?:[^'\\]|\\.)*+'|`[^`]*+`")
_WORD = lazy(r"[A-Za-z_]\w*+")
_NUMBER = lazy(r"(?<![\w.])\d[\d_]*+(?:\.\d++)?(?:e-?\d++)?")
_MATCHER = lazy(
    r"(?i:assert|expect|require|refute|should|xct|check)\w*+|to(?:[A-Z_]\w*+)?|is(?:[A-Z]\w*+)?"
    r"|self|this|t|not|in|or|and|if|await|eq|be|Equal|True"
)
_CANNOT_FAIL = lazy(
    r"(?:\bor True|\|\| ?true)\b|^(?:self\.|\$this->)?\w++(?:\.\w++)?!?[ (](?:t, )?(?:[Tt]rue|1)"
    r"(?:\)?;?$|, ?\"\"\)?;?$)"
    r"|^#?expect\((true|1)\)\.to\w*+(?:[ .]\w++)?(?:\(\1?\)| \1)?;?$|^assert (\S++) == \2$|[(]([\w.]++), \3\);?$"
    r"|^expect\(([\w.]++)\)\.to(?:Be|Equal)\(\4\)|(?:\blen\([^()]*+\)|\.len\(\)|\.size\(\)|\.length) >= 0\b"
    r"|\.length\)\.toBeGreaterThanOrEqual\(0\)|^if true\b|^Assert\.Pass\("
)
_EXISTS = lazy(
    r"(?i:not[_. ]?(?:to[_. ]?)?(?:be[_ ]?)?(?:null|nil|none|empty|undefined|zero))|toBeDefined|[Tt]ruthy"
    r"|is_(?:some|ok)\(|\(![\w.]+\.is_?[Ee]mpty\b|(?:is|Be)Positive\(|be_positive|\bfinds(?:Widgets|Any)\b|kind_of"
    r"|(?:toBe|assertIs)(?:Int|String|Array|Numeric|Object)\(|[Tt]hrows(?:Any)?[(<](?:Exception|Throwable)\b"
    r"|raise_error(?:\((?:StandardError|Exception)\))?$"
    r"|!==? ?(?:nil|null|None|undefined|0\b|\"\")|> ?0\b(?!\.)|GreaterThan\(0\)|\banything\b|refute_nil|be_present"
    r"|(?i:is_?instance|instance_?of)|\btypeof\b|\bbe_an?\b|\bisA<|toHaveBeenCalled\(|assert_called\(|toThrow\(\)"
    r"|raises\((?:Base)?Exception\)|(?:assert|require)\.Error\("
)
_PARTIAL = lazy(
    r" in |!=| [<>]=? |(?i:contain(?!sExactly)|includ|greater|less(?!\w*ly)|(?:starts?|ends?)_?with"
    r"|Has(?:Prefix|Suffix)|regex|approx|almost|close_?to|one_?of|any_?of|between|within|in_?delta|in_?range"
    r"|with_?delta|_operator|at_?(?:least|most)|not_?(?:equal|same))"
    r"|toMatch(?:Object)?\(|assert_match|assertIn\(|assert_ne|_(?:NE|[GL][ET]|NEAR)\(|\.not\.to(?:Be|Equal)\(|not_to eq"
    r"|isIn\(|be_in\(|accuracy:|\bany\b|\bANY\b"
)
_EXACT = lazy(
    r"==| is |(?i:equal|same|_eq\b| eq\b|called_?(?:once|with|times)|length\(|should_?be\b)|toBe\(|\.Be\(|,"
    r"|hasSize\(|toThrow\([^)]|Throws<|raise_error\(|have_http_status|assertStatus\("
)
# With no tolerance of its own, this only allows for how floats round.
_NEARLY = lazy(r"approx\([^,]*+$|toBeCloseTo\([^,]*+$|assertAlmostEqual\([^=]*+$")
# A test of yes or no has no looser form. Changing one follows a change of behaviour.
_YES_OR_NO = lazy(r"(?:==|is|[(,]|eq) ?(?:True|False|None|true|false|nil|null|undefined)\b|^assert not ")
_BARE = lazy(r"(?:assert[ !(]|\S*?(?:True|TRUE|\.ok|REQUIRE|CHECK|XCTAssert)\()\(?(?:t, )?[\w.$>\[\]\"-]++\)?;?$")
_ALTERNATIVE = lazy(r"[ .]or |\|\||(?<=\d) \| (?=\d)")
_CHOICES = lazy(r" in [(\[{]([^()\[\]{}]*+)|expect\(\[([^\[\]]*+)\]\)\.toContain")
_UPPER_BOUND = lazy(
    r" <=? |(?i:less|at_?most|below|delta|within)|_L[ET]\(|_NEAR\(|\b(?:abs|rel|[ar]tol)=|accuracy:"
    r"|assertEquals\([^,]++,[^,]++, \d*+\.\d++[fd]?\);?$"
)
_LOWER_BOUND = lazy(r" >=? |(?i:greater|at_?least|above)|_G[ET]\(|places=|toBeCloseTo")
_LAST_ARGUMENT = lazy(r", [1-9]\d*+(?:\.\d++)?[fd]?\);?$")
_MESSAGE = lazy(r"(?<=[^,]), f?\"\"$")
_OPPOSITES = {"==": "!=", "!=": "==", "&&": "||", "||": "&&", "<": ">=", ">": "<=", "<=": ">", ">=": "<"}
_OPERATOR = lazy(r"[=!<>]=|&&|\|\||(?<= )[<>](?= )")


class _Demand(IntEnum):
    EXISTS = 1
    PARTIAL = 2
    EXACT = 3


def passing_condition(go_if: str) -> str:
    """Go says when a test fails. This turns that round, so that it reads like any other assertion."""
    condition = go_if.removesuffix("{").rpartition("; ")[2].removeprefix("if ").strip()
    return "if true" if condition.startswith("false") else _OPERATOR.sub(lambda sign: _OPPOSITES[sign[0]], condition)


def without_strings(code: str) -> str:
    return _STRING.sub('""', code)


def subject(assertion: str) -> set[str]:
    """The names that it is about, by which it is known again after a change."""
    return {word for word in _WORD.findall(assertion) if not _MATCHER.fullmatch(word)}


def cannot_fail(assertion: str) -> bool:
    return _CANNOT_FAIL.search(without_strings(assertion)) is not None


def is_wider(old: str, new: str) -> bool:
    """Whether the new assertion accepts more. One that only expects another value does not."""
    old, new = (_MESSAGE.sub("", without_strings(text)) for text in (old, new))
    if _alternatives(new) > _alternatives(old) or _gains_tolerance(old, new):
        return True
    was, now = _demand(old), _Demand.EXACT if _NEARLY.search(new) else _demand(new)
    if was and now and now < was:
        return not _YES_OR_NO.search(old)
    return _NUMBER.sub("0", old) == _NUMBER.sub("0", new) and _moves_bound(old, new)


def _gains_tolerance(old: str, new: str) -> bool:
    """As in `assertEquals(5, fee, 2)`. A small one only allows for how floats round."""
    found = _LAST_ARGUMENT.search(new)
    return bool(found and "Equal" in old and new.replace(found[0], ")") == old.rstrip(";"))


def _alternatives(code: str) -> int:
    choices = _CHOICES.search(code)
    return len(_ALTERNATIVE.findall(code)) + ((choices[1] or choices[2] or "").count(",") if choices else 0)


def _demand(code: str) -> _Demand | None:
    if _EXISTS.search(code) or _BARE.match(code):
        return _Demand.EXISTS
    if _PARTIAL.search(code):
        return _Demand.PARTIAL
    return _Demand.EXACT if _EXACT.search(code) else None


def _moves_bound(old: str, new: str) -> bool:
    was, now = _last_number(old), _last_number(new)
    is_upper, is_lower = bool(_UPPER_BOUND.search(old)), bool(_LOWER_BOUND.search(old))
    if "toBeCloseTo" in old and not re.search(r", \d++\);?$", old):
        return False  # its last number is the expected value
    return is_upper != is_lower and (now > was if is_upper else now < was)


def _last_number(code: str) -> float:
    numbers = _NUMBER.findall(code)
    return float(numbers[-1].replace("_", "")) if numbers else 0
