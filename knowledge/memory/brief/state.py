"""Where a session stands: the lines that lead its brief, and are cut last."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from knowledge.history.net_files import net_files
from knowledge.memory.brief.session_items import Item, Transcript, one_line
from knowledge.memory.corrections import corrections_in
from knowledge.review.checks.standing import standing
from knowledge.review.coverage import coverage
from knowledge.review.rules import detail_of, wording_of
from knowledge.store import briefs, periods, reviews, timeline
from knowledge.store.briefs import Prompt
from knowledge.store.checks import ShownCheck
from knowledge.store.database import Connection
from platforms.turns.check_history import CheckResult
from platforms.turns.titles import is_bare_command, names_a_task

_FILES_NAMED = 12
_ENDINGS = {None: "still running", "abandoned": "stopped before it finished"}


@dataclass(frozen=True)
class OnDisk:
    """What the files show of a session's work, and no log does."""

    checks: list[CheckResult] | None = None  # the session's, stale too after the user's own edits
    undone: Container[str] = ()  # the ids of findings whose file is as it was


def state_line(kind: str, label: str, text: str, tag: int | None = None) -> Item:
    return Item(kind, label, one_line(text), tag)


def read_state(db: Connection, project: str, session_id: str, transcript: Transcript, on_disk: OnDisk) -> list[Item]:
    """Within a kind, the line that matters most comes first."""
    if not transcript.turns:
        return []
    prompts = briefs.prompts_of(db, transcript.turns)
    tags = {prompt.event_id: prompt.tag for prompt in reversed(prompts)}
    dropped = {item.tag for item in transcript.dropped}
    latest = timeline.require(db, project, transcript.turns[-1].event_id)
    results = standing(db, project, session=session_id) if on_disk.checks is None else on_disk.checks
    findings = [each for each in reviews.open_findings(db, project, session_id) if each.id not in on_disk.undone]
    return [
        *_asked([prompt for prompt in prompts if not prompt.rewound and prompt.tag not in dropped]),
        *([state_line("branch", "Branch:", latest.branch)] if latest.branch else []),
        *_net_change(db, project, transcript),
        *_checks([each for each in results if each.event_id in tags], tags),
        *_findings(findings, tags),
        *(state_line("todo", "To do:", todo.text) for todo in latest.todos if not todo.done),
        *_ending(transcript, latest),
    ]


def _asked(prompts: Sequence[Prompt]) -> Iterator[Item]:
    tasks = [prompt for prompt in prompts if names_a_task(prompt.text)]
    ruled = {one.text.casefold(): (one, prompt.tag) for prompt in prompts for one in corrections_in(prompt.text)}
    goal = min(tasks, key=lambda prompt: is_bare_command(prompt.text), default=None)
    has_moved_on = goal is not None and tasks[-1].text != goal.text
    if goal:
        yield state_line("goal", "Goal at the start:" if has_moved_on else "Goal:", goal.text, goal.tag)
    for one, tag in sorted(ruled.values(), key=lambda pair: (not pair[0].is_lasting, -pair[1])):
        yield state_line("rule", "User's rule:" if one.is_lasting else "User corrected:", one.text, tag)
    if has_moved_on and tasks[-1].text.casefold() not in ruled:
        yield state_line("request", "Latest request:", tasks[-1].text, tasks[-1].tag)


def _net_change(db: Connection, project: str, transcript: Transcript) -> Iterator[Item]:
    changes = periods.file_changes(db, [turn.row for turn in transcript.turns if not turn.rewound])
    files, _ = net_files(changes, partial(periods.holds_files, db, project))
    last_changed = {change.path: at for at, change in enumerate(changes)}
    files.sort(key=lambda file: -last_changed[file.path])
    named = [f"{'changed on disk' if file.on_disk_only else file.status} {file.path}" for file in files[:_FILES_NAMED]]
    if files:
        label = f"Session changed {len(files)} files, latest first:" if len(files) > 1 else "Session changed 1 file:"
        yield state_line("change", label, ", ".join(named + ["…"] * (len(files) > _FILES_NAMED)))


def _checks(results: Sequence[CheckResult], tags: dict[str, int]) -> Iterator[Item]:
    yield state_line("checks", "Checks:", coverage([ShownCheck.of(each) for each in results]))
    for each in reversed(results):
        if each.check.run.outcome == "failed":
            label = "Still failing (code has changed since):" if each.is_stale else "Still failing:"
            where = f" in {each.check.folder}" if each.check.folder else ""
            yield state_line("failure", label, f"`{each.check.run.command}`{where}", tags[each.event_id or ""])


def _findings(findings: Sequence[reviews.Finding], tags: dict[str, int]) -> Iterator[Item]:
    told: dict[str, int] = {}
    for finding in findings:
        if finding.event_id in tags:
            where = f" ({detail})" if (detail := detail_of(finding)) else ""
            told.setdefault(wording_of(finding.kind) + where, tags[finding.event_id])
    return (state_line("finding", "Open finding:", text, tag) for text, tag in told.items())


def _ending(transcript: Transcript, latest: timeline.Event) -> Iterator[Item]:
    if latest.waiting:
        yield state_line("unfinished", f"Waiting for the user ({latest.waiting.kind}):", latest.waiting.text)
    elif latest.outcome != "finished":
        yield state_line("unfinished", "Latest turn:", _ENDINGS.get(latest.outcome, str(latest.outcome)))
    undone = {place for place, turn in enumerate(transcript.turns) if turn.rewound}
    replies = [item for item in transcript.items if item.kind == "reply" and item.text and item.turn not in undone]
    if replies:
        yield state_line("ending", "Last reply:", replies[-1].text, replies[-1].tag)
