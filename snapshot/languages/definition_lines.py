"""Patterns that recognise the opening line of a definition, for naming what an edit touches with no parse.

In each, the group `type` names something that has members, `function` something whose insides are not listed, and
the optional `owner` the type that a function belongs to.
"""

from snapshot.patterns import lazy

NAME = r"[^\W\d][\w$]*+"
NOT_KEYWORD = r"(?!(?:if|for|while|switch|catch|return|else|new|throw|await|do|try|case|using|lock|function|with)\b)"
MODIFIERS = (
    r"(?:(?:export|default|declare|public|private|protected|internal|static|final|abstract|sealed|open|override|async"
    r"|partial|data|suspend|inline|readonly|unsafe|get|set|typedef|pub(?:\([\w ]++\))?) )*"
)
TYPE = rf"(?:enum class|class|interface|enum|struct|trait|object|record|module|protocol|union) (?P<type>{NAME})"
COMMON_DEFINITION = lazy(
    rf"{MODIFIERS}(?:{TYPE}(?= *+(?:[{{:<(]|$|extends|implements))"
    rf"|(?:(?:def|defp|fun|func|function|fn|sub) (?:self\.)?"
    rf"|{NOT_KEYWORD}(?:[\w:<>,.?\[\]]++[ *&]++){{1,4}}(?:(?P<owner>\w++)::)?(?={NAME}\([^;=]*+$))"
    rf"(?P<function>{NAME}))"
)
SCRIPT_DEFINITION = lazy(
    rf"{MODIFIERS}(?:{TYPE}(?! *[=:(])|(?:function\b[* ]*+|type (?={NAME} ?[=<])"
    rf"|(?:const|let|var) (?={NAME}(?::[^=]*+)? *+= *+(?:async )?"
    rf"(?:function\b|\w++ =>|\((?:[^()]*+\)[^=]*+=>|[{{ ]*+$)))"
    rf"|{NOT_KEYWORD}(?=#?{NAME}(?:<[^>]*+>)?\([^()'\"`]*+\)(?::[^{{;]*+)? *+\{{)#?)(?P<function>{NAME}))"
)
