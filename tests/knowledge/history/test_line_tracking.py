import pytest

from knowledge.history.line_tracking import follow, hashes_of

BEFORE = "open(door) { lock(door) } shut(gate) { bolt(gate) } ring(bell)"


@pytest.mark.parametrize(
    ("first", "last", "after", "expected"),
    [
        (3, 3, BEFORE, (3, 3, "current")),
        (3, 3, f"one two {BEFORE} three", (5, 5, "current")),
        (8, 8, f"if {{ wait() }} {BEFORE} {{ }}", (12, 12, "current")),
        (3, 3, "open(hatch) ( lock(door) ) shut(gate)", (3, 3, "current")),
        (3, 3, BEFORE.replace("lock(door)", "lock(door,key)"), (3, 3, "changed")),
        (3, 3, BEFORE.replace("lock(door)", "find(key) turn(key)"), (3, 4, "changed")),
        (3, 3, BEFORE.replace("{ lock(door) }", "( turn(key) )"), (3, 3, "changed")),
        (1, 4, BEFORE.replace("lock(door)", "lock(door) check(door)"), (1, 5, "changed")),
        (3, 3, BEFORE.replace("lock(door) ", ""), (3, 3, "gone")),
        (9, 9, BEFORE.replace(" ring(bell)", ""), (8, 8, "gone")),
        (3, 3, "", (1, 1, "gone")),
        (9, 9, "ring(bell) " + BEFORE.replace(" ring(bell)", ""), (1, 1, "current")),
        (1, 4, "shut(gate) { bolt(gate) } ring(bell) open(door) { lock(door) }", (6, 9, "current")),
    ],
)
def test_lines_are_followed(first, last, after, expected):
    place = follow(hashes_of(BEFORE.split()), range(first - 1, last), after.split())
    assert (place.lines.start + 1, place.lines.stop, place.state) == expected


def test_a_removed_line_is_not_mistaken_for_its_twin():
    before = ["def lend():", "log(book)", "take()", "def give():", "log(book)", "put()"]
    assert follow(hashes_of(before), range(1, 2), before[:1] + before[2:]).state == "gone"


def test_indenting_a_line_does_not_change_it():
    place = follow(hashes_of(["take()"]), range(1), ["if free:", "    take()"])
    assert (place.lines, place.state) == (range(1, 2), "current")
