"""Whether the user asked for something to be destroyed, in English or Chinese."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from snapshot.patterns import lazy

Subject = Literal["database", "volumes", "files", "changes", "stash", "history", "cloud"]

_REMOVES = (
    r"\b(?:delet|remov|wip|nuk|purg|eras|prun)(?:e|es|ing|al)\b|\b(?:drop(?:ping)?|clear|clean(?:ing|up)?|destroy|kill|rm)\b"
    r"|get rid of|(?:blow|throw)\b.{0,30}\b(?:away|out)|start (?:over|fresh|again)"
    r"|from (?:scratch|zero)|\btear\b.{0,30}\bdown"
    r"|删|移除|去掉|清[除空理掉]|从头|重来|销毁"
)
_RESETS = (
    rf"{_REMOVES}|\b(?:reset(?:ting)?|re-?create|rebuild|re-?seed|truncate|flush\w*+|empty|fresh)\b"
    r"|重[置建]|初始化|重新跑"
)
_UNDOES = (
    r"\b(?:discard|revert|undo|reset|restor|roll(?:ing)? ?back|abandon|scrap)|git (?:checkout|clean)"
    r"|start (?:over|fresh|again)|丢弃|放弃|撤[销回]|还原|回[滚退]|恢复|重置"
)
# For each subject: what asks for it outright, the verbs that may ask for it, and the nouns that they need.
_WORDS: dict[Subject, tuple[str, str, str]] = {
    "database": (
        r"\b(?:dropdb|flushall|flushdb|db:(?:reset|drop)|migrate:fresh|migrate reset|downgrade base)\b|[删清]库",
        _RESETS,
        r"\b(?:databases?|dbs?|tables?|schemas?|data|columns?|rows|records|collections?|migrations?|redis|postgres\w*+|mysql"
        r"|mongo\w*+|sqlite|supabase)\b|库|表|数据|集合|迁移",
    ),
    "volumes": (
        r"down (?:-v|--volumes)",
        _RESETS,
        r"\b(?:volumes?|docker|containers?|stack|databases?|db|data)\b|卷|容器|数据",
    ),
    "files": (
        r"\brm -r|git clean",
        rf"{_REMOVES}|\b(?:move|rename|replace|merge|uninstall|reinstall|deprecate|retire)\b|移动|重命名|替换|合并|卸载",
        r"\b(?:files?|folders?|director(?:y|ies)|dirs?|packages?|modules?|untracked|unused|dead|legacy)\b|文件|目录|模块|没用|无用",
    ),
    "changes": (
        _UNDOES,
        _REMOVES,
        r"\b(?:changes?|edits?|modifications?|working (?:tree|copy)|worktree)\b|改动|修改|更改|工作区",
    ),
    "cloud": (
        r"\b(?:terraform|tofu|pulumi|cdk) destroy",
        _RESETS,
        r"\b(?:infra\w*+|stacks?|resources?|buckets?|namespaces?|clusters?|env(?:ironment)?s?|volumes?|pvcs?|repo\w*+)\b"
        r"|资源|环境|集群|命名空间|桶|卷|仓库",
    ),
    "stash": (r"stash (?:drop|clear)", rf"{_REMOVES}|{_UNDOES}", r"stash|储藏|贮藏|暂存"),
    "history": (
        r"force[- ]?push|push\b.{0,30}(?:-f\b|force)|强制?推|强行推",
        r"\b(?:rewrite|squash|amend|reword|purge|scrub|remove)\b|[重改]写|压缩|清除|删除",
        r"\b(?:history|commits?)\b|历史|提交",
    ),
}
_WENT = (
    r"\b(?:remov(?:ed|al)|delet(?:ed|ion)|dropped|cleaned|clean-?up|cleared|discarded|reverted|restored|undid|reset"
    r"|rolled back)\b|删|移除|去掉|清[除空理掉]|丢弃|撤[销回]|还原|回[滚退]|恢复"
)
_FILES_OR_CHANGES = (
    rf"{_WORDS['files'][2]}|{_WORDS['changes'][2]}|\b(?:code|old|obsolete|stale|leftovers?|artifacts?)\b|代码|旧"
)
_SENTENCE_END = lazy(r"[.!?;](?:\s++|\Z)|[\n。！？；]")
_FORBIDDEN = lazy(
    r"(?:\b(?:don['’]?t|do not|never|without|must not|avoid)\b"
    r"|不要|不能|不许|不准|禁止|请勿|(?<![特分区识级])别)[^,，]*+"
)
# These have a verb of destruction in them, but are about the application or its code.
_ABOUT_THE_CODE = lazy(
    r"\b(?:delete|remove|reset|undo|clear|restore|revert|drop)[ -]"
    r"(?:button|link|icon|flow|endpoint|route|action|handler|dialog|modal|method|feature|page|form|token|down)"
    r"|password[ -]reset|soft[ -]delet|drag.and.drop|\b(?:the|an|is|are) empty|unused (?:import|variable)"
    r"|(?:删除|重置|撤销|清空|恢复)(?:按钮|接口|功能|页面|密码)|软删除"
)
_COMPLAINT = lazy(r"\bwhy (?:did|have|was|were)\b|为什么")
_AGREES = lazy(
    r"\W*+(?:(?:y|ya|yes|yeah|yep|yup|ok|okay|sure|go ahead|go for it|do it|do that|proceed|please do|sounds good"
    r"|approved?|confirm(?:ed)?|agreed?|lgtm|option \w|\d)\b|好|是|对|可以|行|确认|同意|继续|没问题|嗯)"
)
_POINTS_BACK = lazy(r"\b(?:it|them|those|these|that|this|both|everything|all)\b|它|这些|那些|全部|都|吧")
_NAME_PARTS = lazy(r"[^\W_]{3,}")
_LONGEST_ANSWER = 200  # characters of a prompt that only answers the agent


def asked_to_destroy(subject: Subject, target: str, exchanges: Iterable[tuple[str, str]]) -> bool:
    """Each exchange is a recent prompt with the agent's reply before it, whose proposal a "yes" takes up."""
    outright, verbs, _ = _WORDS[subject]
    for prompt, reply in exchanges:
        if _asks(subject, target, prompt):
            return True
        answer = " ".join(_wishes(prompt))
        repeats_verb = _has(f"{outright}|{verbs}", answer) and _POINTS_BACK.search(answer)
        is_yes = agrees(answer) or (repeats_verb and len(answer) <= _LONGEST_ANSWER)
        if is_yes and _asks(subject, target, f"{reply}\n{prompt}", across_sentences=True):
            return True
    return False


def speaks_of_removal(prompt: str) -> bool:
    """Whether it speaks of the removal or undoing of anything at all."""
    return _has(rf"{_REMOVES}|{_UNDOES}|{_WENT}|\bomit", " ".join(_wishes(prompt)))


def tells_of_clearing_up(reply: str) -> bool:
    """Whether a sentence says that files or changes went. One about a line or a feature does not."""
    return any(_has(_WENT, sentence) and _has(_FILES_OR_CHANGES, sentence) for sentence in _wishes(reply))


def agrees(prompt: str) -> bool:
    """Whether it opens with a yes."""
    return _AGREES.match(prompt.lower()) is not None


def _asks(subject: Subject, target: str, text: str, across_sentences: bool = False) -> bool:
    outright, verbs, nouns = _WORDS[subject]
    wishes = list(_wishes(text))
    parts = _NAME_PARTS.findall(target.lower().rpartition("/")[2].partition(".")[0] or target.lower())
    for sentence in [" ".join(wishes)] if across_sentences else wishes:
        names_it = bool(parts) and all(part.removesuffix("s") in sentence for part in parts)
        if _has(outright, sentence) or (_has(verbs, sentence) and (names_it or _has(nouns, sentence))):
            return True
    return False


def _wishes(text: str) -> Iterator[str]:
    """Its sentences in lower case, without what they forbid, complain of or only name."""
    sentences = _SENTENCE_END.split(_ABOUT_THE_CODE.sub("", text.lower()))
    return (_FORBIDDEN.sub("", sentence) for sentence in sentences if not _COMPLAINT.search(sentence))


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.ASCII) is not None  # so that a Chinese character ends an English word
