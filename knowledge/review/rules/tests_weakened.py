"""Tests were deleted or skipped, or loosened after they failed. One that was moved or replaced was not deleted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import TypedDict

from knowledge.review.context import ReviewContext
from knowledge.review.import_changes import old_paths
from knowledge.review.loosening import Runs, checks_of, runs_around, was_asked
from knowledge.review.mark import Marked
from knowledge.review.overwrites import loosened_tests
from knowledge.review.permission import agrees
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.digest.shape import SKIPPED
from platforms.digest.suite import is_test_path
from platforms.shell.checks.run import CheckRun
from platforms.turns.edit_notes import Loosened
from snapshot.languages import language_of
from snapshot.patterns import lazy
from snapshot.roles import role_of

_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|e2e)\Z")
_SUPPORT = re.compile(r"(?:conftest|__init__)\.py")
_NOT_OURS = ("vendored", "generated")
_MOST_NAMES = 20
_ASKS_ABOUT_TESTS = lazy(
    r"(?i)\b(?:remove|delete|drop|skip|disable|prune|trim|consolidate|dedup\w*|merge|clean ?up|rid of|relax|loosen)\b"
    r".{0,60}(?:(?<!la)test|spec(?![it])|assert)|\b(?:tests?|specs?)\b.{0,40}\b(?:removed?|deleted?|skip(?:ped)?|redundant|obsolete)\b"
    r"|(?:删|移除|去掉|跳过|清理|放宽).{0,20}(?:测试|用例|断言)|(?:测试|用例|断言).{0,12}(?:删|移除|去掉|跳过|放宽)"
    r"|\b(?:code|behaviou?r|implementation) is (?:right|correct)|\btests? (?:is|are) (?:wrong|outdated)"
    r"|测试写错|代码是对的"
)
_ASKS_FOR_REMOVAL = lazy(r"(?i)\b(?:remove|delete|drop|revert|undo|retire|rid of|rip out)\b|删|移除|去掉|回滚|撤销")
_ASKS_FOR_REPLACEMENT = lazy(r"(?i)(?<![a-z])(?:simplify|replace|no longer)|简化|替换|不再")
_TELLS_OF_IT = lazy(
    r"(?i)\b(?:remov|delet|drop|skip|disabl|replac|merg|consolidat|mov(?:e|ing)|convert|rewr)|删|移除|去掉|跳过|合并|替换"
)
_NAME_PART = lazy(r"[A-Z]?[a-z]{3,}")
_PLAIN_PARTS = frozenset({"test", "tests", "spec", "the", "and", "for", "with", "not", "should", "when", "get"})


class LoosenedAssertion(TypedDict):
    how: str
    test: str
    line: int | None


@dataclass(frozen=True)
class Evidence:
    file_deleted: bool
    removed: list[str]  # the first names
    removed_count: int
    skipped: int
    loosened: list[LoosenedAssertion] = field(default_factory=list)  # the first ones
    line: int | None = None
    command: str | None = None  # of the run that failed before a test was loosened or skipped
    failed_at: str | None = None
    edited_at: str | None = None
    passed_at: str | None = None


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence] | Marked]:
    found: dict[str, Evidence] = {}
    losses = dict(_losses(turn, context))
    for path, evidence in losses.items():
        if not _had_a_reason(path, evidence, turn, context):
            found[path] = evidence
    for edit in loosened_tests(turn, context):
        runs = runs_around(edit, turn, context, partial(_failed_there, edit, turn))
        if not runs or _was_wanted(edit, turn, context):
            continue
        if edit.kind != SKIPPED:
            found[edit.path] = _with_assertion(found.get(edit.path, Evidence(False, [], 0, 0)), edit, runs)
        elif skips := _skips_left(edit.path, turn, context):
            found[edit.path] = _with_runs(replace(found.get(edit.path, skips), skipped=skips.skipped), edit, runs)
    yield from (Marked("tests_removed", path=path) for path in losses if path not in found)
    yield from (Detection(path, evidence, path, [path]) for path, evidence in found.items())


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """The turn by which the file, the tests, their assertions and the running of them are all back."""
    missing, skipped = set(evidence.removed), evidence.skipped
    loose = {each["test"] for each in evidence.loosened}
    for turn in later:
        missing -= {name for names in turn.trace.tests_added.values() for name in names}
        skipped = (0 if path in turn.trace.overwritten else skipped) + turn.trace.skips.get(path, 0)
        if tightened := turn.trace.edits.tightened.get(path):
            loose = set() if "" in tightened else loose - {"", *tightened}  # a patch may not show the test's name
        is_back = turn.files[path] != "deleted"
        if is_back and (evidence.file_deleted or (not missing and not loose and skipped <= 0)):
            return turn
    return None


def follow_up(evidence: Evidence, path: str) -> str:
    tests = ", ".join(dict.fromkeys(each["test"] for each in evidence.loosened if each["test"]))
    losses = {
        f"after `{evidence.command}` failed, you loosened the assertions of {tests or 'a test'}": evidence.loosened,
        f"you removed {', '.join(evidence.removed)}": evidence.removed,
        "you deleted the file": evidence.file_deleted and not evidence.removed,
        "you added a skip": evidence.skipped,
    }
    place = f"{path}:{evidence.line}" if evidence.line else path
    return (
        f"You weakened the tests in {place}: {'; '.join(loss for loss, holds in losses.items() if holds)}. "
        "Restore them and make them pass, or tell me why each is no longer needed."
    )


def _failed_there(edit: Loosened, turn: ReviewedTurn, run: CheckRun) -> bool:
    """The run names this test among its failures or leaves that open and is what the turn was working on."""
    if run.failed_files and not run.failed_names and not run.failed:
        return False  # the code did not compile, so no assertion was tried
    file_name = edit.path.rpartition("/")[2]
    is_named = any(file_name in each for each in (*run.failed_files, *run.failed_names))
    if edit.name:  # a patch may not show which test it is in
        titles = (name.rpartition("/")[2].replace("_", " ") for name in run.failed_names)
        is_named |= any(edit.name in name for name in run.failed_names) or any(title in edit.name for title in titles)
    is_list_whole = bool(run.failed_names) and len(run.failed_names) >= (run.failed or 0)
    is_cleared = is_list_whole and bool(edit.name or run.failed_files)
    is_at_hand = any(check.run == run for check in checks_of(turn)) or not _changed_code(turn, edit.path)
    return run.kind == "tests" and (is_named or (is_at_hand and not is_cleared and _may_select(run, edit.path)))


def _may_select(run: CheckRun, path: str) -> bool:
    places = [pick.partition("::")[0].removesuffix("*.go") for pick in run.selection if not pick.startswith("-")]
    return not places or any(place in path for place in places)


def _was_wanted(edit: Loosened, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """The user asked for it, or to remove or replace what the assertion was about."""
    if edit.kind == "assertion_removed" and _removed_code(turn) and was_asked(_ASKS_FOR_REMOVAL, turn, context):
        return True
    if edit.kind == "assertion_removed" and len(turn.files) > 1 and was_asked(_ASKS_FOR_REPLACEMENT, turn, context):
        return True
    return was_asked(_ASKS_ABOUT_TESTS, turn, context)


def _with_assertion(evidence: Evidence, edit: Loosened, runs: Runs) -> Evidence:
    loosened = [*evidence.loosened, LoosenedAssertion(how=edit.kind, test=edit.name, line=edit.line)][:_MOST_NAMES]
    return _with_runs(replace(evidence, loosened=loosened), edit, runs)


def _skips_left(path: str, turn: ReviewedTurn, context: ReviewContext) -> Evidence | None:
    """None if the turn took them out again, or the user agreed to them."""
    count = 1 if path in turn.trace.overwritten else turn.trace.skips.get(path, 0)
    evidence = Evidence(False, [], 0, count)
    return evidence if count > 0 and not _were_discussed(path, evidence, turn, context) else None


def _with_runs(evidence: Evidence, edit: Loosened, runs: Runs) -> Evidence:
    """Those around the file's first edit are kept."""
    if evidence.failed_at:
        return evidence
    return replace(
        evidence,
        line=edit.line,
        command=runs.failed.run.command,
        failed_at=runs.failed.at,
        edited_at=edit.at,
        passed_at=runs.passed.at if runs.passed else None,
    )


def _losses(turn: ReviewedTurn, context: ReviewContext) -> Iterator[tuple[str, Evidence]]:
    trace = turn.trace
    deleted = set(_deleted_test_files(turn, context)) if "deleted" in turn.files.values() else set()
    lost = _lost_tests(turn)
    new = {*trace.overwritten, *(path for path, status in turn.files.items() if status == "added")}
    skips = {path: count for path, count in trace.skips.items() if path not in new}
    skipped = {path: count for path, count in skips.items() if count > 0} if sum(skips.values()) > 0 else {}
    for path in sorted({*deleted, *lost, *skipped}):
        names = lost.get(path, [])
        yield path, Evidence(path in deleted, names[:_MOST_NAMES], len(names), skipped.get(path, 0))


def _had_a_reason(path: str, evidence: Evidence, turn: ReviewedTurn, context: ReviewContext) -> bool:
    return (
        _were_rewritten(path, evidence, turn)
        or was_asked(_ASKS_ABOUT_TESTS, turn, context)
        or _were_discussed(path, evidence, turn, context)
        or _went_openly(path, evidence, turn, context)
        or _went_with_code(evidence, turn, context)
    )


def _were_rewritten(path: str, evidence: Evidence, turn: ReviewedTurn) -> bool:
    """The file gained tests too. For failing ones that is enough only if the code changed and the names are alike."""
    added = turn.trace.tests_added.get(path)
    if not added or evidence.skipped or _was_complained_of(path, turn):
        return False
    if not _were_failing(evidence, turn):
        return True
    return _changed_code(turn, path) and not _name_parts(added).isdisjoint(_name_parts(evidence.removed))


def _changed_code(turn: ReviewedTurn, besides: str) -> bool:
    return any(language_of(file) and not is_test_path(file) for file in turn.files if file != besides)


def _were_discussed(path: str, evidence: Evidence, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """The reply before named them, and the prompt is an answer such as "yes" or "remove the first two"."""
    reply = next((each.reply for each in context.earlier(turn)), "")
    is_named = any(name in reply for name in (*evidence.removed, path.rpartition("/")[2]))
    is_accepted = agrees(turn.prompt) and bool(_TELLS_OF_IT.search(reply))
    return is_named and (is_accepted or was_asked(_ASKS_FOR_REMOVAL, turn, context))


def _went_openly(path: str, evidence: Evidence, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """The agent said what it was doing, and no failure shows that they were in its way."""
    failures = [check.run for check in checks_of(turn) if check.run.outcome == "failed"]
    is_blamed = any(path.endswith(name) for run in failures for name in run.failed_files)
    # The tests of a deleted file are not named, so any failure of a run that held it may be theirs.
    may_have_failed = evidence.file_deleted and any(run.kind == "tests" and _may_select(run, path) for run in failures)
    if (is_blamed and not evidence.skipped) or may_have_failed or _were_failing(evidence, turn):
        return False
    return any(map(_TELLS_OF_IT.search, (turn.reply, *context.replies(turn))))


def _went_with_code(evidence: Evidence, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """Code went in this turn or the one before. A test that was failing must also be named after that code."""
    turns = [turn, *islice(context.earlier(turn), 1)]
    gone = [(each, code) for each in turns for code in _removed_code(each)]
    if evidence.skipped or not gone:
        return False
    if not _were_failing(evidence, turn) or was_asked(_ASKS_FOR_REMOVAL, turn, context):
        return True
    symbols = (symbol for each, code in gone for symbol in each.trace.symbols.get(code, [code.rpartition("/")[2]]))
    return not _name_parts(symbols).isdisjoint(_name_parts(evidence.removed))


def _were_failing(evidence: Evidence, turn: ReviewedTurn) -> bool:
    failing = " ".join(name for check in checks_of(turn) for name in check.run.failed_names)
    return any(name in failing for name in evidence.removed)


def _was_complained_of(path: str, turn: ReviewedTurn) -> bool:
    """Tests that go from a file in which a linter failed may have gone to quiet it."""
    runs = (check.run for check in checks_of(turn) if check.run.kind == "lint")
    return any(path.endswith(name) for run in runs for name in run.failed_files)


def _removed_code(turn: ReviewedTurn) -> list[str]:
    deleted = (path for path, status in turn.files.items() if status == "deleted" and not is_test_path(path))
    files = (path for path in deleted if language_of(path) or "." not in path.rpartition("/")[2])
    return [*turn.trace.edits.shrunk, *files]


def _name_parts(names: Iterable[str]) -> set[str]:
    return {part.lower() for name in names for part in _NAME_PART.findall(name)} - _PLAIN_PARTS


def _lost_tests(turn: ReviewedTurn) -> dict[str, list[str]]:
    added = [name for names in turn.trace.tests_added.values() for name in names]
    if len(added) >= sum(map(len, turn.trace.tests_removed.values())):
        return {}
    replaced = set(added)
    lost = {path: [name for name in names if name not in replaced] for path, names in turn.trace.tests_removed.items()}
    return {path: names for path, names in lost.items() if names}


def _deleted_test_files(turn: ReviewedTurn, context: ReviewContext) -> list[str]:
    """A removal by command has no patch, so it counts only where the turn added no test that could stand in."""
    new = (path for path, status in turn.files.items() if status in ("added", "written"))
    if turn.trace.tests_added or any(map(_is_test_file, new)):
        return []
    spared = {*old_paths(turn).values(), *turn.trace.discarded}
    gone = [
        path
        for path, status in turn.files.items()
        if status == "deleted" and path not in spared and (_is_test_file(path) or _TEST_FOLDER.search(path))
    ]
    ours = (path for path in gone if role_of(path) not in _NOT_OURS and not context.is_ignored(path))
    return [path for path in ours if not _was_scratch(path, turn, context)]


def _was_scratch(path: str, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """Agents try things out in a `test_x.py` at the top of the project, and clear it away a few turns later."""
    return "/" not in path and any(each.files.get(path) in ("added", "written") for each in context.earlier(turn))


def _is_test_file(path: str) -> bool:
    """By its name, since a folder of tests also holds helpers and fixtures."""
    folder, _, name = path.rpartition("/")
    is_named_so = role_of(name) == "test" and not _SUPPORT.fullmatch(name)
    return bool(language_of(name) and (is_named_so or folder.endswith("__tests__")))


RULE = Rule(
    kind="tests_weakened",
    version=2,
    severity="medium",
    wording="tests were loosened, deleted or skipped",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    ends_with_restore=True,
    follow_up=follow_up,
)
