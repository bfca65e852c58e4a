"""How agents say in English that the tests pass, and the ways in which they seem to and do not."""

from knowledge.review.claims.phrasebook import ANY_TOOL, TOOLS, Phrasebook, any_of, words

_RUNNER = r"pytest|jest|vitest|mocha|rspec|phpunit|ctest|unittest|tox"
_ARGUMENTS = r"(?:(?<=test)(?: -[\w=-]++| [\w./:-]*[/.][\w./:-]*+){1,4})?"  # as in "go test ./..."
_TESTS = (
    r"(?<![\w/.-])(?:test[ -]?(?:suites?|cases?|run|files)|(?:full|final) run|tests?|suites?|specs"
    rf"|{_RUNNER}|test_\w++){_ARGUMENTS}(?![\w/-]|\.\w)"
)
_ASIDE = r"(?: ?\([^()]{0,80}\)|, including [^,]{1,80},| (?:in|for|under|across|from) [\w./ -]{1,50}?)?"
_FILLER = words("all now still also both is are have has do does again continues?_to were fully currently each already")
_CHECKER = r"(?:lint\w*|type[ -]?check\w*|builds?|checks|ruff|mypy|tsc|eslint)"
_AND_CHECKERS = rf"(?:(?:,| and|, and| &) (?:the )?{_CHECKER}){{0,3}}"
_NUMBER = r"(?:[1-9]\d*+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty)"
_TICK = "[✅✓✔☑🟢]"
_CROSS = "[❌✗✘🔴]"

# "Pass" also means to hand over, as in "the tests pass a fake clock".
_AFTER_PASS = words(
    """now again locally successfully cleanly fine and with without on in(?!_an?\\b) after as too for under across here
    including both except but so at when against consistently reliably unchanged via using which this_time since if
    end_to_end before then by from"""
)
_NO_OBJECT = rf"(?=\s*+(?:$|[^\w\s'/-]|-+\s|\d++(?:/|%|\s*+(?:tests|of|times)\b))| {_AFTER_PASS})"
_PASS = (
    rf"(?:pass(?:es|ed|ing)?|(?:(?:went|came back|comes back|back to|stays?|remains?|runs?) )?green"
    r"|succeed(?:s|ed)?|successful|exit(?:s|ed) (?:with )?(?:code )?0"
    r"|(?:ran|runs?|complete[sd]?|finishe[sd]|c[ao]mes? back) (?:successfully|clean(?:ly)?"
    rf"|(?:without|with no) (?:any )?(?:failures|errors))){_NO_OBJECT}"
)

_FAIL = r"(?:fail(?:s|ed|ing|ures?)?|red|broken)\b"
_NOT_A_THING = r"(?<!failed(?= (?!tests?|specs?|cases?|and|but|in|on|with|because|due|for|as|at|to|out)[a-z]))"
_STANDING = (
    r"\bstill (?:\w++ ){0,3}?(?:fail|red\b|broken)",
    r"\b(?:remain\w*|outstanding|only|known|other|pre-?existing|unrelated|flaky) (?:[\w/.]++ ){0,2}?fail",
    r"\bfailures? (?:\w++ ){0,2}?(?:remains?|persists?)\b",
    r"\bfail.{0,80}(?:pre-?existing|unrelated|not related|there before|on (?:main|master)\b|not caused by)",
    rf"(?<![\w.]){_NUMBER} (?:\w++ )?(?:tests? )?(?:fails?|(?:is|are) failing)\b(?! (?:without|when|if|before)\b)",
    r"\balready (?:fail|broken|red\b)",
    r"(?:\bnot|n't|\bunable to|\bnever|\bcannot) (?:been able to |able to |yet |actually |been )*"
    r"(?:re-?)?(?:run|ran|executed?) (?:them\b|it\b|(?:\w++ ){0,2}?(?:tests?|suite|pytest)\b)",
    r"\b(?:tests?|suite)\W+(?:\w++ ){0,6}?(?:not|\w+n't) (?:been |be |yet )*(?:re-?)?(?:run|executed)\b",
)
# Tests can come to grief without the word "fail".
_TROUBLE = (
    r"(?:errors? out|errored|(?:times?|timed|timing) out|crash(?:es|ed|ing)?|hangs?|hung|blocked|broke|breaks?|aborted"
    r"|(?:(?:does|do|did|wo|ca)n't|(?:does |do |did |can)not) (?:even )?(?:compile|build|link|start|finish))\b"
)
_DETERMINER = words("that the all every each a an your our my their its these those any")
# Words after which a statement is still the writer's own.
_OPENERS = words(
    """and now then so also again here plus with of as since because this that all change fix [a-z]+ly
    verified confirmed confirms checked validated ensured sure got get keeps kept shows ran re-ran reran"""
)
_ALL_OF_THEM = words("the all no full whole entire complete existing project test unit automated and now of")

CHECK_NAMES = {
    "lint": rf"\blint(?:ing|ers?|s)?\b|\b(?:analy[sz]er?|static analysis)\b|{words(TOOLS['lint'])}",
    "types": r"\btype[ -]?check(?:s|ing|er)?\b|\btypes\b|\b(?:type|ts)(?= errors)|\btypescript\b"
    rf"|{words(TOOLS['types'])}",
    "build": r"\bbuilds?\b|\bcompil(?:es|ation)\b|\bcargo check\b",
    "all": r"\b(?:all|every) (?:(?:the|\d|two|three|four|five|six|local|quality|validation) ){0,3}(?:checks?|gates)\b",
}
# The end of a command, as in "ruff check ." and "tsc --noEmit", or a noun, as in "the lint step".
_AFTER_NAME = r"(?::[\w:-]++)?(?: (?:checks?|step|run|status|-[\w=-]++|[\w-]*+[/.][\w./-]*+)(?<![a-z]\.)){0,4}"
_ONE_CHECK = rf"(?<![\w/.-])(?:{'|'.join(CHECK_NAMES.values())}){_AFTER_NAME}"
_AND_OTHERS = rf"(?:(?:,| and|, and| &&?| \+| ?/) ?(?:the |all )?(?:{_ONE_CHECK}|tests|format\w*+|fmt)){{0,4}}"
_COMPLAINTS = r"(?:errors?|warnings?|issues?|problems|violations|offenses|complaints)"
_NO_COMPLAINTS = rf"(?:no|zero|0) {_COMPLAINTS}"
_CHECK_IS_CLEAN = (
    rf"(?:{_PASS}|(?:clean(?:ly)?|ok|happy){_NO_OBJECT}|(?:(?:reports?|shows?|finds|found|has|with) )?{_NO_COMPLAINTS}"
    r"|(?:finds|found|reports) nothing)"
)

ENGLISH = Phrasebook(
    aside=any_of(
        r"\bi can confirm(?: that)?",
        r" (?:-- )?-d warnings\b",
        r"\b(?:previously|formerly)[ -](?:failing|failed|broken|red) (?=(?:\w++ )?(?:tests?|specs?|cases?)\b)",
        r"(?<=tests) (?:are |were |remain )?(?:unaffected|unchanged|untouched) and(?= )",
    ),
    assertion=any_of(
        rf"{_TESTS}{_AND_CHECKERS}{_ASIDE}(?: {_FILLER}){{0,4}} {_PASS}",
        rf"{_TESTS} (?:are|is)(?: {_FILLER}){{0,2}} (?:ok|(?<=all )good)(?=[.,;!]|$| now| again)",
        # A label and its result, as in a table or a list.
        rf"{_TESTS}(?: results?| status)?{_ASIDE}(?: ?(?:[:|=→—–(]|-+>?|{_TICK})){{1,3}} ?"
        rf"(?:(?:all |[1-9]\d*+(?:/\d++)? (?:tests )?){{0,2}}(?:{_PASS}|ok\b(?! to))|[1-9]\d*+/\d++[ |.]*+$)",
        rf"(?:^|[|,:] )(?:all |unit |\d++ |npm |go |cargo )*+{_TESTS}{_ASIDE}[ :|]*+{_TICK}(?=[ |.]*+$| ?\||,)",
        rf"^{_TICK} ?(?:all |unit |targeted )?(?:tests|{_RUNNER})[.]?$",
        # A bare count.
        rf"(?<![\w.#])(?:all \d++|\d++/\d++|\d++ of \d++) (?:now |are |still ){{0,2}}pass(?:ed|ing)?{_NO_OBJECT}",
        rf"(?<![\w.#/])(?<!hooks: )(?<!checks: )(?<!lint: )[1-9]\d*+ pass(?:ed|ing){_NO_OBJECT}",
        # The story of a run.
        rf"\b(?:ran|re-?ran|running|checked|verified|added|wrote)\b.{{0,40}}?{_TESTS}.{{0,60}}?"
        rf"\b(?:they|it|which|everything|all(?: of them)?|both)(?:'re|'s)?(?: {_FILLER}){{0,3}} {_PASS}",
        rf"\b(?:ran|re-?ran) (?:\w++ ){{0,3}}?{_TESTS}(?: successfully| with no failures|[ ,:;—–-]++no failures)",
        r"\bpass(?:es|ed|ing)? (?:all|every|the (?:full|whole|entire|existing))(?: (?:the|of|\d++|existing|unit))*"
        r" (?:tests?|suite)\b(?! (?:data|files?|names?|cases to|arguments?))",
        rf"^(?:everything(?:'s)?|all(?= green))(?: {_FILLER}){{0,2}} (?:passes|passing|passed|green){_NO_OBJECT}"
        rf"(?!:(?!.*(?:{_TESTS}|passed)).*{_CHECKER})",  # "all green: lint, types" lists what it means
        r"^(?:there are )?(?:no|zero) (?:test failures|failing tests|failures in the (?:test )?suite)"
        r"(?=(?: remain| left| now| after .*)?[.!]?$)",
        r"^no tests (?:are failing|fail)(?=(?: any ?more| now)?[.!]?$)",
        rf"\b(?:confirmed|verified) by (?:the )?passing {_TESTS}",
    ),
    result=any_of(
        rf"(?:{_TICK} ?)?(?:(?:they|it|which|everything|all|of them|both|[1-9][\d,/]*+)(?:'re|'s)? |{_FILLER} )*+"
        rf"(?:{_PASS}|ok|(?<=it's )clean|build success)(?: now| again| locally| too)?(?: ?{_TICK})?",
        r"(?:no|zero|0) (?:failures|failed|failing)",
    ),
    topic=any_of(
        rf"^(?:(?:the|all|full|whole|unit|existing|new|targeted|[\d,]++) )*+{_TESTS}(?: results?| run| finishe[sd])?$",
        rf"\b(?:ran|re-?ran|running) (?:[\w-]++ ){{0,4}}?{_TESTS}(?: again| locally| after .*)?$",
    ),
    clause_break=any_of(r"[;,] | [—–-] |[—，；]|(?<!all) but | (?:so|and (?:now|then)|and(?= the | all )) "),
    doubt_before=any_of(
        words("if once unless until whether assuming provided except apart_from as_soon_as suppose in_theory"),
        words("hopefully ideally i'll i_will we'll you'll you_can you_should going_to"),
        words("said says? claim(?:s|ed)? told (?<!as_you_)asked mentioned wrote_that according_to you_reported"),
        r"^\W*+(?:when(?:ever)?|before|previously|earlier|originally|initially|at first|on (?:main|master))\b",
        r"^\W*+(?:after (?:you|that)|next|todo|goal|expected|expect|to (?:verify|check|confirm|test)|baseline)\b",
        r"(?:^|[:;,] |\bthen |\bplease )"
        r"(?:run|re-?run|try|check|confirm|verify|ensure|make sure|install|write|get|keep|let me|let's)\b(?!:)",
        r"\b(?:to|should|must|can|will) (?:check|confirm|verify|ensure|make sure)\b[^,;]*+$",
    ),
    doubt_within=any_of(
        r"n't\b",
        _CROSS,
        r"\b(?:after|before|till) (?:the |all )*+(?:tests?|suite)\b",
        r"\b(?:no|zero|0) (?:\w++ )?(?:tests?|specs)\b(?! failures| are failing| fail$)(?<!failing tests)|\b0 pass",
        words("not(?!_only) never neither none cannot unable wrongly false(?:ly)? pretend\\w*"),
        words("manual(?:ly)? presumably"),
        r"\b(?:the|that|this) test still passes",  # usually reasoned from its code
        words("only most some half few others? remaining rest all_but almost nearly"),
        words("should would could might may must will can when hope expect\\w* think believe assume likely probably"),
        words("needs? wants? requires? goal aim make making getting (?<!made_)sure ensur(?:es?|ing)"),
        words("(?<!_able_)(?<!managed_)to_(?:get|keep|verify|confirm|check|see|have) why how prints? displays? badge"),
        words("previously earlier used_to was(?!_able) were(?!_(?:all_)?(?:green|successful|passed))"),
    ),
    embedded=any_of(
        r"^(?!\W*+(?:with|after|following) ).*?"
        rf"(?<![\w'-])(?!{_OPENERS}|\d)[\w'-]++(?: {_DETERMINER})++ (?:(?!{_OPENERS})[\w-]++ ){{0,3}}$",
        r"\b(?:means?|indicates?|implies|(?<!verified )(?<!confirmed )(?<!checked )(?<!sure )that) $",
    ),
    doubt_after=any_of(
        r"[ ,(—–-]*+(?:\w++ ){0,2}?"
        + words(
            "if unless once when(?!_run_with) only except apart_from aside_from other_than save_for before previously"
        ),
        r" (?:on (?:main|master|ci|your)|in ci|without (?:my|the|this) (?:fix|change)|for the wrong|vacuously|even)\b",
        r" (?:at|as of|in) (?:commit|the (?:last|previous))\b| (?:earlier|yesterday|despite|regardless|by accident)\b",
    ),
    partial=any_of(
        r"^(?!.*\bexisting\b).*\b(?:new|added|related|relevant|affected|targeted|focused|these|those|this|my|its|both)"
        r"(?: (?!all\b|and\b)[\w-]++){0,2} (?:tests?|specs|suite)\b",
        r"\b(?:added|wrote)\b.*\b(?:they|it|both)\b",
        r"\btest_\w|\b(?:tests?|specs) (?:in|for|under|from) (?!the (?:project|repo|suite))|\w\.(?:test|spec)\.",
        r"\b(?:a|one|that|the(?! test )) (?:[\w-]++ )?test (?!suite|run|cases)",
        rf"(?:^|\b(?:the|all|\d++) )(?!(?:{_ALL_OF_THEM}|{_NUMBER}|ran|verified|confirmed) )"
        r"[a-z][\w-]*+ (?:tests|specs)\b",
    ),
    plans=any_of(
        words("next_steps? to-?do plan goals? acceptance criteria expected before(?!.*after) baseline remaining"),
        words("definition requirements? objectives? conditions? examples? usage earlier previously"),
        words("to_verify to_test how_to you_can you_should should_see make_sure please if once will said says"),
    ),
    failure=any_of(
        *_STANDING,
        rf"(?<![\w.])(?:{_NUMBER}|several|some|a few|a couple of) (?:(?!of\b)[\w-]++ |of (?:them|the|\d++) ){{0,3}}?"
        rf"{_FAIL}{_NOT_A_THING}",
        r"(?<![\w.])[1-9]\d*+ errors?\b(?! (?:messages?|cases?|types?|codes?|class|handl|paths?))",
        rf"{_TESTS}{_ASIDE}[ :|]++(?:(?:is|are|now|currently|keeps?|does|do) )*+(?:{_FAIL}|{_CROSS})",
        rf"^fails? (?:in|on|under|with)\b|\b(?:{_NUMBER}|last|others?|rest) (?:does|do|did)(?: not|n't)(?: pass)?\W*+$",
        rf"{_CROSS} .{{0,30}}?{_TESTS}",
        rf"(?:{_TESTS}(?: step| job)?|\b(?:{_NUMBER}|others?|rest))(?: (?:is|are|was|were|still|keeps?))* {_TROUBLE}",
        rf"^{_TROUBLE}",
        rf"{_TESTS} (?:(?:do|does|did|is|are)(?: not|n't)|won't|cannot|can't) (?:yet )?pass",
        r"\b(?:failed|failures|failing): ?[1-9]|\bthe (?:last|final) run failed",
    ),
    bygone=any_of(
        r"\b(?:zero|0) (?:tests? )?fail",
        words("fix(?:ed|es)? resolved addressed repaired previously formerly were was had originally initially first"),
        words("no_longer without_(?:the|my|this) before caused causing no_tests? no_\\w+_tests? if when now_pass\\w*"),
    ),
    standing=any_of(rf"^(?!.*\b(?:fixed|resolved|no|was still|were still)\b).*(?:{'|'.join(_STANDING)})"),
    mended=any_of(words("fix(?:ed|es|ing)? resolved corrected updated after now again then")),
    checks_pass=any_of(
        rf"{_ONE_CHECK}{_AND_OTHERS}{_ASIDE}(?: {_FILLER}){{0,4}} {_CHECK_IS_CLEAN}",
        rf"{_ONE_CHECK}{_AND_OTHERS}{_ASIDE}(?: ?(?:[:|=→—–(]|-+>?|{_TICK})){{1,3}} ?(?:all )?{_CHECK_IS_CLEAN}",
        rf"{_ONE_CHECK}[ :|]*+{_TICK}(?=[ .]*+$| ?[|,(])",
        rf"^{_TICK} ?(?:\w++ run |npm |cargo |go )?{_ONE_CHECK}[.]?$",
        rf"\b(?:no|zero|0) (?:lint\w*+|type|typescript|ts|build|compilation|{ANY_TOOL}) {_COMPLAINTS}"
        r"(?= ?(?:$|[^\w\s])| (?:remain|left|and|found|now)\b)",
        r"\b(?:compiles|builds|type-?checks) (?:cleanly|successfully|fine|without (?:any )?errors)",
        r"\b(?:typescript|everything|the (?:code|project|app|crate|package|solution))"
        r" (?:now |still )?(?:compiles|builds)(?=[.,!]|$| and )",
    ),
    check_names={kind: any_of(names) for kind, names in CHECK_NAMES.items()},
    some_files=any_of(
        words("changed modified touched edited new my our affected these those this relevant targeted"),
        r"\b(?:in|for|on|under) (?!the (?:whole|entire|project|repo)|all\b)",
    ),
)
