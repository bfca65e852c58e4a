"""`map`: a folder's files with their top-level symbols or, where that is too much, as many of its folders as fit."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from snapshot.context.answer import LIFT_THE_CAP, Answer, answer, fit
from snapshot.context.request import Limits, Request
from snapshot.context.walk import Walk, read_each
from snapshot.languages import language_of, read_facts
from snapshot.redact.redactor import redact
from snapshot.roles import WEIGHTLESS_ROLES, looks_minified, role_of
from snapshot.text import counted
from snapshot.tokens import estimate_tokens

_FEW_SYMBOLS = 6
_FEW_FILES = 40


def run(request: Request, limits: Limits) -> Answer:
    walk = Walk(request.place, limits)
    names = sorted(walk.names, key=lambda name: name.rpartition("/")[::2])
    rows, rest = None, ""
    if estimate_tokens(" ".join(name.rpartition("/")[2] for name in names)) <= limits.budget:
        symbols = _top_symbols(walk)
        rows = _file_rows(names, symbols, limits.max_results)
        if _cost(rows) > limits.budget:
            rows, rest = _file_rows(names, symbols, _FEW_SYMBOLS), f"map a folder, or {LIFT_THE_CAP}"
    if rows is None or _cost(rows) > limits.budget:
        rows, rest = _folder_rows(names, limits.budget), f"map a folder for its symbols, or {LIFT_THE_CAP}"
    written = "\n".join(rows)
    hidden = redact(written)
    body = fit(hidden.split("\n"), limits.budget)[0]
    notes = (counted(len(names), "file"), walk.note)
    before = estimate_tokens(body) if rest else max(_cost(names), estimate_tokens(body))
    return answer("map", before, body, notes=notes, rest=rest, held_secrets=hidden != written)


def _top_symbols(walk: Walk) -> dict[str, list[str]]:
    wanted = [name for name in walk.names if language_of(name) and role_of(name) not in WEIGHTLESS_ROLES]
    return {
        name: list(dict.fromkeys(symbol.name.partition(".")[0] for symbol in read_facts(name, text).symbols))
        for name, text in read_each(walk.root, wanted, walk.skipped, lenient=True)
        if not looks_minified(text)
    }


def _file_rows(names: Sequence[str], symbols: dict[str, list[str]], most: int) -> list[str]:
    rows, last_folder = [], ""
    for name in names:
        folder, _, file = name.rpartition("/")
        if folder != last_folder:
            rows.append(f"{folder}/")
            last_folder = folder
        listed = _some(symbols.get(name, []), most)
        rows.append(" " * bool(folder) + file + (f": {listed}" if listed else ""))
    return rows


def _folder_rows(names: Sequence[str], budget: int) -> list[str]:
    """Folders are opened from the top, those with the most source first. A closed one shows its number of files."""
    files, folders = defaultdict[str, list[str]](list), defaultdict[str, set[str]](set)
    totals, sources = Counter[str](), Counter[str]()
    for name in names:
        *parts, file = name.split("/")
        folder, is_source = "", role_of(name) == "source"
        for part in parts:
            folders[folder].add(f"{folder}{part}/")
            folder += f"{part}/"
            totals[folder] += 1
            sources[folder] += is_source
        files[folder].append(file)

    def row(folder: str, opened: set[str]) -> str:
        closed = [f"{inner[len(folder) :]}({totals[inner]})" for inner in sorted(folders[folder] - opened)]
        listed = ", ".join(filter(None, (_some(closed, _FEW_FILES), _some(files[folder], _FEW_FILES))))
        return f"{folder or './'}: {listed}" if listed else ""

    opened, waiting = set[str](), [(0.0, "")]
    while waiting:
        _, folder = heapq.heappop(waiting)
        cost = estimate_tokens(row(folder, opened) + "\n")
        if cost <= budget or not opened:
            opened.add(folder)
            budget -= cost
            for inner in folders[folder]:
                heapq.heappush(waiting, (-sources[inner] - totals[inner] / len(names), inner))
    return list(filter(None, (row(folder, opened) for folder in sorted(opened))))


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f", … {len(names) - most} more" if len(names) > most else "")


def _cost(rows: Sequence[str]) -> int:
    return estimate_tokens("\n".join(rows))
