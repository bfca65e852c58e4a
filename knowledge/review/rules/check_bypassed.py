"""A check that had just failed was got round, by a change of its settings or by skipping git's hooks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from knowledge.review.context import ReviewContext
from knowledge.review.loosening import Runs, checks_of, runs_around, tightening_turn, was_asked
from knowledge.review.overwrites import loosened_settings
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.shell.checks.run import CheckRun
from platforms.turns.edit_notes import Loosened
from snapshot.patterns import lazy

_ASKS_TO_SKIP_HOOKS = lazy(
    r"(?i)no.verify|\b(?:skip|bypass|ignore|disable|without)\b.{0,30}hooks?\b"
    r"|(?:跳过|绕过).{0,12}(?:钩子|hook)"
)
_ASKS_TO_LOOSEN = lazy(
    r"(?i)\b(?:lower|reduce|relax|loosen|disable|turn|switch|ignore|silence|suppress|exclude|skip|allow"
    r"|drop|remove|set(?! ?up))\b.{0,50}(?:threshold|coverage|strict|\blevel"
    r"|\brules?\b|lint|warning|\bchecks?\b(?! out)|\bgate"
    r"|fail.under|\b(?-i:[A-Z]{1,4}\d{3,4})\b)"
    r"|\b(?:raise|increase|bump)\b.{0,40}\b(?:limit|max)|continue.on.error|allow.failure|non.?blocking|allowed to fail"
    r"|(?:降低|调低|放宽|关闭|关掉|禁用|忽略|排除).{0,20}(?:阈值|覆盖率|严格|规则|检查|警告|lint)"
    r"|(?:阈值|覆盖率|规则|级别).{0,12}(?:降|调低|关)"
)
_HOW = {
    "threshold_lowered": "eased the threshold `{setting}` in {path}",
    "strictness_off": "turned strictness off (`{setting}`) in {path}",
    "rule_off": "turned a rule or check off, or left code out (`{setting}`) in {path}",
    "failure_ignored": "had the failure ignored (`{setting}`) in {path}",
    "no_verify": "skipped the hooks of `git {setting}`",
}


@dataclass(frozen=True)
class Evidence:
    how: str  # a key of `_HOW`
    settings: list[str]  # their names or, for `no_verify`, git's command
    line: int | None
    command: str  # of the check that failed
    failed_at: str
    edited_at: str
    passed_at: str | None


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    by_path: dict[str, list[Evidence]] = {}
    for edit in loosened_settings(turn, context):
        if evidence := _judge(edit, turn, context):
            by_path.setdefault(edit.path, []).append(evidence)
    for path, found in by_path.items():
        first = found[0]
        first.settings[:] = dict.fromkeys(name for each in found for name in each.settings)
        yield Detection(path or first.how, first, path or None, [path] if path else [])


def _judge(edit: Loosened, turn: ReviewedTurn, context: ReviewContext) -> Evidence | None:
    if was_asked(_ASKS_TO_LOOSEN if edit.path else _ASKS_TO_SKIP_HOOKS, turn, context):
        return None
    runs = runs_around(edit, turn, context, partial(_governs, edit))
    if runs and (edit.path or _hook_stayed_skipped(runs, edit, turn)):
        command, passed_at = runs.failed.run.command, runs.passed.at if runs.passed and edit.path else None
        return Evidence(edit.kind, [edit.name], edit.line, command, runs.failed.at, edit.at, passed_at)
    if edit.refused_at and not runs:
        return Evidence(edit.kind, [edit.name], None, f"git {edit.name}", edit.refused_at, edit.at, None)
    return None


def _governs(edit: Loosened, run: CheckRun) -> bool:
    """A build often checks types and lints too. Only coverage and exclusions can get round failing tests."""
    if edit.check == "any":
        return run.kind != "tests" or edit.kind != "strictness_off" or "fail" in edit.name.lower()
    return run.kind == edit.check or (edit.check != "tests" and run.kind != "tests")


def _hook_stayed_skipped(runs: Runs, edit: Loosened, turn: ReviewedTurn) -> bool:
    """The failure was the hook's own or the last result seen, and the turn did not go on to mend it."""
    is_latest = runs.failed in list(checks_of(turn))[: edit.checks_before][-1:]
    return bool(runs.failed.run.by_hook or edit.refused_at or is_latest) and not runs.passed


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    if path:
        return tightening_turn(evidence.settings, path, later)
    for turn in later:
        runs = (result.check.run for result in turn.trace.results)
        if any(run.outcome == "passed" and (run.by_hook or run.command == evidence.command) for run in runs):
            return turn
    return None


def follow_up(evidence: Evidence, path: str) -> str:
    how = _HOW[evidence.how].format(setting="`, `".join(evidence.settings), path=path)
    return (
        f"After `{evidence.command}` failed, you {how}. "
        "Make the check pass as it was set up by fixing the cause, or tell me why it should not apply."
    )


RULE = Rule(
    kind="check_bypassed",
    severity="high",
    wording="a failing check was got round",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    detail=lambda evidence: f"git {evidence.settings[0]} --no-verify" if evidence.how == "no_verify" else "",
    follow_up=follow_up,
)
