"""`read`: a file as it is, slimmed or outlined."""

from dataclasses import replace
from functools import cached_property

from snapshot.context import json_values
from snapshot.context.answer import LIFT_THE_CAP, Answer, answer, covered_tokens, fit
from snapshot.context.comments import name_for_language, suffix_of
from snapshot.context.outline import outline
from snapshot.context.request import Limits, Request
from snapshot.context.slim import Lines, numbered, slim
from snapshot.errors import UserError
from snapshot.redact.redactor import redact
from snapshot.tokens import estimate_tokens

LARGE_TOKENS = 4000  # `auto` outlines what is still larger than this, or than the cap, once it is slimmed

_JSON_SUFFIXES = (".json", ".jsonc", ".jsonl", ".ndjson")


def run(request: Request, limits: Limits) -> Answer:
    file = _File(request, limits)
    if request.mode == "slim" or request.mode == "raw" or request.is_ranged:
        return file.as_lines()
    if request.mode == "outline":
        return file.as_outline(fewest_rows=1) or file.as_lines("no structure to outline")
    is_large = estimate_tokens("\n".join(file.lines.values())) > min(limits.budget, LARGE_TOKENS)
    return (file.as_outline(fewest_rows=2) if is_large else None) or file.as_lines()


class _File:
    def __init__(self, request: Request, limits: Limits) -> None:
        self._request, self._limits = request, limits
        self._text = request.source()
        self._name = name_for_language(request.place.relative, self._text)
        slimmed = None if request.mode == "raw" else slim(self._name, self._text)
        self._strategy = "raw" if slimmed is None else "slim"
        self._unredacted = numbered(self._text) if slimmed is None else slimmed

    @cached_property
    def lines(self) -> Lines:
        """Redacted as a whole, since a range may begin in the middle of a key."""
        whole = redact("\n".join(self._unredacted.values()))
        return dict(zip(self._unredacted, whole.split("\n"), strict=False))

    def as_lines(self, note: str = "") -> Answer:
        original = list(numbered(self._text).values())
        wanted = self._request.window(len(original), "lines")
        numbers = [number for number in self.lines if number in wanted]
        body, count = fit([self.lines[number] for number in numbers], self._limits.budget)
        is_cut = count < len(numbers)
        next_offset = numbers[count] if is_cut and count else None
        last = next_offset - 1 if next_offset else wanted.stop - 1
        covered = body if is_cut and not count else "\n".join(original[wanted.start - 1 : last])
        return answer(
            self._strategy,
            estimate_tokens(covered),
            body,
            notes=(
                f"lines {wanted.start}-{last} of {len(original)}" if self._request.is_ranged or next_offset else "",
                note or ("unsure of the syntax, so left alone" * (self._strategy == "raw" != self._request.mode)),
            ),
            rest=f"line {numbers[0]} is cut, {LIFT_THE_CAP}" if is_cut and not count else "",
            next_offset=next_offset,
            held_secrets=self.lines != self._unredacted,
        )

    def as_outline(self, fewest_rows: int) -> Answer | None:
        if suffix_of(self._name) in _JSON_SUFFIXES:
            return self._as_json()
        rows = outline(self._name, self._text, self.lines, self._limits.budget)
        if len(rows) < fewest_rows:
            return None
        body, count = fit(rows, self._limits.budget)
        return answer(
            "outline",
            covered_tokens(estimate_tokens(self._text.removesuffix("\n")), "\n".join(rows), body),
            body,
            notes=["read a body with --offset LINE --limit COUNT"],
            rest=f"{count} of {len(rows)} rows, {LIFT_THE_CAP}" if count < len(rows) else "",
            held_secrets=self.lines != self._unredacted,
        )

    def _as_json(self) -> Answer | None:
        try:
            return json_values.run(replace(self._request, text=self._text), self._limits)
        except UserError as error:
            if error.code != "bad_json":
                raise
            return None  # half-edited, so its lines are the best that can be given
