import json
import shutil
import subprocess
import sys

import pytest

from platforms.agents.claude_code_lines import LOOKED, ClaudeLineReader
from platforms.base import Bookmark
from platforms.readers import lines, zstd
from platforms.readers.lines import LineReader
from snapshot.errors import UserError

START = Bookmark()


def line(record):
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def sized(length):
    return line({"x": "a" * (length - 9)})


def read(path, bookmark=START):
    """The places of the records, the count of skipped lines, and where reading stopped."""
    batches = list(LineReader().batches(str(path), bookmark))
    places = [place for batch in batches for place, _ in batch.records]
    return places, sum(batch.skipped for batch in batches), batches[-1].bookmark if batches else bookmark


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BATCH_BYTES", 32)
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 100)
    return tmp_path / "log.jsonl"


@pytest.mark.parametrize("length", [21, 22, 23, 31, 32, 33, 64, 100])
def test_a_line_is_read_once_wherever_a_batch_ends(path, length):
    path.write_bytes(sized(10) + sized(length) + sized(10))
    assert read(path)[:2] == ([0, 10, 10 + length], 0)


def test_a_log_cut_at_any_byte_gives_the_same_records_once_it_is_whole(path):
    whole = sized(10) + sized(101) + sized(32) + b'{"torn\n\n[]\n' + sized(300) + b"\0\0" + sized(70)
    for cut in range(len(whole)):
        path.write_bytes(whole[:cut])
        early, skipped_early, bookmark = read(path)
        path.write_bytes(whole)
        late, skipped_late, bookmark = read(path, bookmark)
        assert (early + late, skipped_early + skipped_late, bookmark.position) == ([0, 111, 454], 4, 526), cut


FIRST, SECOND = {"id": 1, "body": {"text": 'é } \\" {'}}, {"id": 2, "body": {"parts": [{"a": "\\"}]}}


def records_of(path, reader=None):
    reader = reader or LineReader()
    found = [each for batch in reader.batches(str(path), START) for each in batch.records]
    assert [reader.record_at(str(path), place) for place, _ in found] == [record for _, record in found]
    return [record for _, record in found]


@pytest.mark.parametrize("ending", [b"\n", b"", b"\0\0\0\n", b"\0\0\0"])
def test_a_whole_record_is_read_wherever_the_one_beside_it_was_torn(path, ending):
    for cut in range(len(line(SECOND)) - 1):
        torn, whole = line(SECOND)[:cut], line(FIRST)[:-1]
        for shared in (torn + whole, whole + torn, torn + b"\0\0" + whole):
            path.write_bytes(shared + ending)
            assert records_of(path) == [FIRST], shared


def test_a_last_record_needs_no_newline_and_is_not_doubled_by_one(path):
    path.write_bytes(sized(10) + sized(12)[:-1])
    places, skipped, bookmark = read(path)
    assert (places, skipped) == ([0, 10], 0)
    path.write_bytes(sized(10) + sized(12) + sized(10))
    assert read(path, bookmark)[:2] == ([22], 0)


def test_a_torn_record_that_would_be_passed_over_does_not_take_the_next_with_it(tmp_path):
    prompt, path = {"parentUuid": None, "type": "user"}, tmp_path / "log.jsonl"
    path.write_bytes(line({"parentUuid": "a", "type": "progress", "data": "long"})[:-4] + line(prompt))
    assert records_of(path, ClaudeLineReader()) == [prompt]


@pytest.mark.skipif(sys.version_info >= (3, 14) or not shutil.which("zstd"), reason="the program is not used")
def test_the_zstd_program_unpacks_a_log_within_a_limit_and_writes_nothing(tmp_path, monkeypatch):
    packed = subprocess.run(["zstd"], input=line(FIRST) + line(SECOND), capture_output=True, check=True).stdout
    (tmp_path / "logs").mkdir()
    paths = [tmp_path / "logs" / name for name in ("a.jsonl.zst", "b.jsonl.zst")]
    for path in paths:
        path.write_bytes(packed)
    assert records_of(paths[0]) == [FIRST, SECOND]
    assert sorted(paths[0].parent.iterdir()) == paths
    monkeypatch.setattr(zstd, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(UserError, match="unpacks to over"):
        records_of(paths[1])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="Install the zstd program"):
        records_of(paths[1])


def test_python_itself_unpacks_a_log_and_names_damage(tmp_path):
    packed = pytest.importorskip("compression.zstd").compress(line(FIRST) + line(SECOND))
    path = tmp_path / "a.jsonl.zst"
    path.write_bytes(packed)
    assert records_of(path) == [FIRST, SECOND]
    for damaged in (packed[:-5], b"not zstd at all"):
        path.write_bytes(damaged)
        with pytest.raises(UserError, match="damaged"):
            records_of(path)


def image(data):
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}


def test_images_are_cut_out_and_the_text_around_them_stays():
    quoted = {"type": "text", "text": line(image("abc")).decode()}
    big = image("A" * 60_000)
    assert ClaudeLineReader().parse(line({"content": [big, quoted, big]})) == {
        "content": [image(""), quoted, image("")]
    }


def test_a_line_torn_inside_an_image_is_no_record():
    assert ClaudeLineReader().parse(line({"content": [image("A" * 60_000)]})[:55_000] + b"\n") is None


@pytest.mark.parametrize(
    ("details", "kind"), [({"type": "text", "file": {}}, LOOKED), ({"type": "create"}, "user"), ("Error", "user")]
)
def test_only_a_successful_read_is_passed_over(details, kind):
    result = {"tool_use_id": "t1", "type": "tool_result", "content": ',"toolUseResult":{"mode":"'}
    record = {"type": "user", "message": {"content": [result]}, "toolUseResult": details}
    assert ClaudeLineReader().parse(line(record))["type"] == kind
