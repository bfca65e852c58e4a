from knowledge.history.line_matching import writers
from platforms.digest import Digest, digest
from platforms.digest.edits import Edit, Hunk


def patch(*marked):
    return Digest.from_json(digest(Edit("/p/a.c", "modified", [Hunk(marked)])).to_json())


def who(file, *oldest_first):
    """A character for each line: the number of the write that made it, or a dot."""
    found = writers(file, oldest_first[::-1])
    return "".join("." if index is None else str(len(oldest_first) - index) for index in found)


def test_a_brace_is_known_by_the_lines_around_it():
    file = ["int old() {", "  return one;", "}", "int fresh() {", "  return two;", "}", "int last() {", "}"]
    assert who(file, patch(" }", "+int fresh() {", "+  return two;", "+}", " int last() {")) == "...111.."


def test_a_later_write_takes_only_its_own_lines():
    first = patch("+open(door)", "+count = 1", "+close(door)", "+}")
    second = patch(" open(door)", "-count = 1", "+count = 2", "+log(count)", " close(door)")
    assert who(["open(door)", "count = 2", "log(count)", "close(door)", "}"], first, second) == "12211"


def test_lines_are_found_after_they_move_or_are_indented():
    write = patch("+total = price * count", "+", "+send(total)")
    assert who(["# mine", "if ready:", "    total = price * count", "", "    send(total)"], write) == "..111"


def test_a_line_edited_by_hand_has_no_author():
    write = patch("+alpha()", "+beta()", "+gamma(1)", "+delta()", "+omega()")
    assert who(["alpha()", "beta()", "gamma(2)", "delta()", "omega()"], write) == "11.11"


def test_a_stock_line_alone_proves_nothing():
    assert who(["def mine():", "    return None"], patch("+    return None")) == ".."


def test_old_code_that_a_write_repeated_is_not_its_work():
    old = ["void first() {", "  lock(table);", "  flush(table);", "}"]
    write = patch(" }", "+void second() {", "+  lock(table);", "+  flush(table);", "+}")
    file = [*old, "void second() {", "  lock(table);", "  trace(mine);", "  flush(table);", "}"]
    assert who(file, write)[:7] == "....11."


def test_a_line_written_twice_belongs_to_the_later_write():
    there = patch(" start()", "-limit = 1", "+limit = 2", " stop()")
    away = patch(" start()", "-limit = 2", "+limit = 3", " stop()")
    back = patch(" start()", "-limit = 3", "+limit = 2", " stop()")
    assert who(["start()", "limit = 2", "stop()"], there, away, back) == ".3."


def test_an_empty_file_and_a_write_without_lines():
    assert who([], patch("+gone()")) == ""
    assert who(["mine()"], Digest()) == "."
