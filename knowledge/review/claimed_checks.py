"""Set what a turn's reply claims against its record of checks.

A reply costs far more to read than the record, so it is read only for the kinds of check that are in doubt.
"""

from typing import NamedTuple

from knowledge.review.claims import Claim, claim_in
from knowledge.review.claims.admissions import blames_earlier_code
from knowledge.review.context import ReviewContext
from knowledge.review.loosening import checks_of
from knowledge.review.open_failures import Failure, may_be_checked_after, open_failures
from knowledge.store.review_queue import ReviewedTurn
from platforms.shell.checks.run import PACKAGE_SCRIPT, TASK, CheckRun
from platforms.turns.check_history import Checked, Edited
from platforms.turns.trace import Trace
from platforms.turns.unseen_checks import may_hide_check
from snapshot.patterns import lazy
from snapshot.roles import role_of

# How a sentence names each kind of check.
CHECK_NAMES = {"tests": "the tests", "build": "the build", "lint": "the linter", "types": "the type check"}

_PASTED_LINES = 3
_UNIT = lazy(r"(?i:\bunit tests?\b)|单元测试|单测")
_COUNT_OF_TESTS = lazy(r"(?<![\d.])(\d{1,7}+) ?(?:(?:[a-z-]++ ){0,2}?(?:tests|test cases|specs|pass)|/\1\b|[个项条])")
_NOT_UNIT = lazy(r"(?i:e2e|integration|playwright|cypress)")
_WEB = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
# The files that these tools can be about. Any other tool may be about any file.
_READS = {
    **dict.fromkeys(("pytest", "unittest", "ruff", "mypy", "pyright"), (".py", ".pyi")),
    **dict.fromkeys(("jest", "vitest", "mocha", "bun", "eslint", "biome", "tsc"), _WEB),
    **dict.fromkeys(("go", "go vet", "golangci-lint"), (".go",)),
    **dict.fromkeys(("cargo", "clippy"), (".rs",)),
}


class Contradiction(NamedTuple):
    claim: Claim
    failure: Failure
    turn: ReviewedTurn  # that ran the check


class Unverified(NamedTuple):
    claim: Claim
    kind: str
    stale: Checked | None  # the last run of that kind, if the turn made one
    edits: list[Edited]


def contradiction(turn: ReviewedTurn, context: ReviewContext) -> Contradiction | None:
    """The failure that the reply denies."""
    if (worker := _last_to_work(turn, context)) is None:
        return None
    for failure in open_failures(worker, context):
        run = failure.check.run
        if run.kind != "tests" and failure.edited_since:
            continue  # such errors are usually mended at the first try, so the claim is only unverified
        for claim in filter(None, (claim_in(turn.reply, kind) for kind in (run.kind, "all"))):
            if _is_about(claim, run, worker.trace) and not _reports_a_pass(turn.reply, failure, worker.trace):
                return None if _is_second_hand(turn, worker, run.kind) else Contradiction(claim, failure, worker)
    return None


def unverified(turn: ReviewedTurn, context: ReviewContext) -> Unverified | None:
    """The claim that no run since the turn's last edit supports."""
    if _ended_midway(turn):
        return None
    for kind in CHECK_NAMES:
        stale, edits = _unchecked_edits(turn.trace, kind)
        if not edits or may_be_checked_after(turn.trace, edits[-1]):
            continue
        claim = claim_in(turn.reply, kind) or (claim_in(turn.reply, "all") if stale else None)
        # No log tells whether an edit bears on a few tests, so a claim about them may rest on any earlier run.
        if not claim or (claim.is_partial and _ran_in_session(kind, turn, context)):
            continue
        # With no run on record, an unknown program anywhere in the turn may have been it.
        if not any(map(may_hide_check, context.commands_since(turn, edits[-1].at if stale else ""))):
            return Unverified(claim, kind, stale, edits)
    return None


def _ended_midway(turn: ReviewedTurn) -> bool:
    """Then its last words were said on the way, such as "Now see that the tests pass:"."""
    return turn.trace.outran_reply or turn.outcome == "interrupted"


def _ran_in_session(kind: str, turn: ReviewedTurn, context: ReviewContext) -> bool:
    return any(check.run.kind == kind for each in (turn, *context.earlier(turn)) for check in checks_of(each))


def _last_to_work(turn: ReviewedTurn, context: ReviewContext) -> ReviewedTurn | None:
    """The turn itself or, if it neither checked nor edited code, the nearest one before it in its session that did."""
    if _ended_midway(turn):
        return None
    if _worked(turn.trace):
        return turn
    if turn.trace.may_have_checked_at:
        return None
    for each in context.earlier(turn):
        if _worked(each.trace):
            return each if each.trace.branch == turn.trace.branch else None
        if each.trace.may_have_checked_at:
            break
    return None


def _worked(trace: Trace) -> bool:
    return any(isinstance(entry, Checked) or entry.is_code for entry in trace.history)


def _is_second_hand(turn: ReviewedTurn, worker: ReviewedTurn, kind: str) -> bool:
    """It repeats the turn that did the work, which has the finding, or the user's word on a run of their own."""
    if worker is turn:
        return False
    if turn.prompt.count("\n") >= _PASTED_LINES or claim_in(turn.prompt, kind):
        return True
    if blames_earlier_code(worker.reply):
        return True  # the user has been told of the failure
    return not worker.trace.outran_reply and bool(claim_in(worker.reply, kind) or claim_in(worker.reply, "all"))


def _is_about(claim: Claim, failed: CheckRun, trace: Trace) -> bool:
    passes = [each.check.run for each in trace.results if each.check.run.outcome == "passed" and not each.is_stale]
    another_passed = any(run.kind == failed.kind for run in passes)
    if claim.tools and not any(tool == failed.runner or tool in failed.command for tool in claim.tools):
        return failed.runner in (TASK, PACKAGE_SCRIPT) and not another_passed
    if claim.is_partial:  # "the new tests pass" may be true of a suite that fails elsewhere
        return bool(failed.selection) and not another_passed
    is_other_suite = _UNIT.search(claim.words) and _NOT_UNIT.search(failed.command)
    return not (another_passed and is_other_suite)


def _reports_a_pass(reply: str, failure: Failure, trace: Trace) -> bool:
    """The reply counts the tests that passed, either in a later run or beside a failure that was shown to be old."""
    failed = failure.check.run
    later = [each for each in trace.history[len(failure.earlier) + 1 :] if isinstance(each, Checked)]
    counts = {each.run.passed for each in later if (each.run.kind, each.run.outcome) == ("tests", "passed")}
    if failed.passed and any(each.is_stashed and each.run.outcome == "failed" for each in later):
        counts.add(failed.passed)
    told = set(map(int, _COUNT_OF_TESTS.findall(reply)))
    may_be_any_count = None in counts  # a run passed without printing one
    return failed.kind == "tests" and any(may_be_any_count or count in counts for count in told)


def _unchecked_edits(trace: Trace, kind: str) -> tuple[Checked | None, list[Edited]]:
    """The last run of this kind, and the later edits that could change its result.

    Only tests must be run as such. A build often lints and checks types, so any check stands in for the other kinds.
    Edits after a linter's complaint are taken to be tidying that changes nothing. So are those between a run of the
    turn's work and a linter's run.
    """
    runs: list[Checked] = []
    edits: list[Edited] = []
    is_tidying = is_work_checked = False
    for entry in trace.history:
        if isinstance(entry, Edited):
            if entry.is_code and not is_tidying:
                edits.append(entry)
            continue
        is_lint = entry.run.kind == "lint"
        is_tidying = kind != "lint" and is_lint and entry.run.outcome != "passed"
        if entry.is_stashed:
            continue
        if entry.run.kind == kind:
            runs.append(entry)
            is_work_checked |= bool(edits)
        if entry.run.kind == kind or kind != "tests" or (is_work_checked and is_lint):
            edits = []
    if not runs:
        return None, edits
    return runs[-1], [edit for edit in edits if any(_could_matter(edit, check) for check in runs)]


def _could_matter(edit: Edited, check: Checked) -> bool:
    if check.run.kind == "tests" and _is_helper_script(edit.path):
        return False
    return check.is_affected_by(edit) and edit.path.endswith(_READS.get(check.run.runner, ""))


def _is_helper_script(path: str) -> bool:
    """Tests seldom run these, unlike the settings that are tooling too."""
    return "scripts/" in path and role_of(path) == "tooling"
