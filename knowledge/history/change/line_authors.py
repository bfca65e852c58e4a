"""The turn behind each added and removed line of a net diff."""

from collections.abc import Iterator, Sequence
from itertools import compress, groupby

from knowledge.history.authors import Write
from knowledge.history.line_matching import writers
from knowledge.history.patches import PatchReader
from platforms.digest.edits import Edit, Hunk
from platforms.digest.shape import line_hashes


def line_authors(marked: Sequence[str], writes: Sequence[Write], patches: PatchReader) -> list[str | None]:
    """`marked` is the whole diff, and `writes` come newest first. An unchanged line has no author."""
    authors: list[str | None] = [None] * len(marked)
    if not writes:
        return authors
    kept = [place for place, line in enumerate(marked) if line[0] != "-"]
    added = (number for number, place in enumerate(kept) if marked[place][0] == "+")
    found = writers([marked[place][1:] for place in kept], [write.change.digest for write in writes], added)
    owners = {place: writes[index].event_id for place, index in zip(kept, found, strict=True) if index is not None}
    runs = [(mark, list(places)) for mark, places in groupby(range(len(marked)), lambda place: marked[place][0])]
    hunks = list(_removing_hunks(writes, patches)) if any(mark == "-" for mark, _ in runs) else []
    removers = _removers(hunks)
    for mark, places in runs:
        lines = [marked[place][1:].strip() for place in places] if mark != " " else []
        if mark == "-":
            authors[places[0] : places[-1] + 1] = _with_wordless_lines(_removed_by(lines, removers), lines)
        elif mark == "+":
            run = [owners.get(place) or _owner_of_twin(place, len(places), marked, owners) for place in places]
            authors[places[0] : places[-1] + 1] = _with_wordless_lines(
                run if any(run) else _added_by(lines, writes), lines
            )
    _credit_edits_within_lines(marked, authors, hunks)
    return authors


def _owner_of_twin(place: int, run_length: int, marked: Sequence[str], owners: dict[int, str]) -> str | None:
    """Where added code ends as the code above it does, a diff may call either ending the new one."""
    twins = (at for at in (place + run_length, place - run_length) if at in owners)
    return next((owners[at] for at in twins if marked[at] == f" {marked[place][1:]}"), None)


def _credit_edits_within_lines(
    marked: Sequence[str], authors: list[str | None], hunks: Sequence[tuple[str, Hunk]]
) -> None:
    """Some logs hold just the replaced words. A line is theirs if taking them back gives a line that was removed."""
    replacements = []
    for turn, hunk in reversed(hunks):
        old, new = ([line[1:].strip() for line in hunk.lines if line[:1] == mark] for mark in "-+")
        if hunk.new_start is None and old and new:
            replacements += [(turn, old[end], new[end]) for end in (0, -1)[: len(new)] if new[end]]
    removed = {line[1:].strip(): place for place, line in enumerate(marked) if line[0] == "-"}
    for place in (place for place, line in enumerate(marked) if line[0] == "+" and not authors[place]):
        text, last_editor = marked[place][1:].strip(), None
        for turn, was, now in replacements:
            if now in text:
                text, last_editor = text.replace(now, was), last_editor or turn
                if text in removed:
                    authors[place], authors[removed[text]] = last_editor, authors[removed[text]] or turn
                    break


def _added_by(lines: list[str], writes: Sequence[Write]) -> list[str | None]:
    """Lines too common to be placed by their neighbours are still a write's, if it added that whole run."""
    hashes = line_hashes("\n".join(lines))
    author = next((write.event_id for write in writes if hashes and hashes in write.change.digest.line_hashes), None)
    return [author] * len(lines)


def _removing_hunks(writes: Sequence[Write], patches: PatchReader) -> Iterator[tuple[str, Hunk]]:
    """The hunks of each patch that removed anything, with its turn, the oldest first."""
    for write in reversed(writes):
        edit = patches.edit(write.step, write.change, write.cwd) if write.change.digest.deletions else None
        if isinstance(edit, Edit):
            yield from ((write.event_id, hunk) for hunk in edit.hunks or ())


def _removers(hunks: Sequence[tuple[str, Hunk]]) -> dict[str, list[str]]:
    """For the text of each line that a patch removed, the turns that did so, the oldest first."""
    removers: dict[str, list[str]] = {}
    for turn, hunk in hunks:
        for text in {line[1:].strip() for line in hunk.lines if line[:1] == "-"} - {""}:
            removers.setdefault(text, []).append(turn)
    return removers


def _removed_by(lines: list[str], removers: dict[str, list[str]]) -> list[str | None]:
    """A line that several turns removed somewhere, such as `}`, goes to the one that removed most of this run."""
    votes = [turn for line in lines for turn in dict.fromkeys(removers.get(line, ()))]
    counts = {turn: votes.count(turn) for turn in set(votes)}
    return [max(removers.get(line, ()), key=counts.__getitem__, default=None) for line in lines]


def _with_wordless_lines(authors: list[str | None], lines: list[str]) -> list[str | None]:
    """A blank line or a lone bracket goes with the line above it or, at the start of the run, with the first words."""
    worded = [any(map(str.isalnum, line)) for line in lines]
    above = next(compress(authors, worded), None) if any(worded) else next(filter(None, authors), None)
    for place, has_words in enumerate(worded):
        above = authors[place] = authors[place] if has_words else authors[place] or above
    return authors
