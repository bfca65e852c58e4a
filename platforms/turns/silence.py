"""Tells a log whose format has moved from one that merely has no prompt yet."""

from dataclasses import dataclass

from platforms.turns.assembler import Memory

# A few records of a new type are usual in any log, and say nothing about its turns.
_FEWEST_WITHOUT_A_TURN = 4
_FEWEST_AFTER_A_TURN = 20
_FEWEST_ORPHANS = 2


@dataclass
class Silence:
    """Counts that are kept with a log's position."""

    records: int = 0
    orphans: int = 0  # calls and replies that came before any prompt
    excused: int = 0  # how many records had not been understood when the log last gave a step

    def judge(self, memory: Memory, skipped: int, gave_steps: bool) -> bool:
        """Whether the log has grown by what may be turns, and gave none."""
        not_understood = skipped + sum(memory.unknown.values())
        if gave_steps:
            self.excused = not_understood
        if memory.turn_count:  # a running command may log any amount of progress
            return bool(memory.outcome or memory.replied) and not_understood - self.excused >= _FEWEST_AFTER_A_TURN
        return self.orphans >= _FEWEST_ORPHANS or not_understood >= max(_FEWEST_WITHOUT_A_TURN, self.records / 2)
