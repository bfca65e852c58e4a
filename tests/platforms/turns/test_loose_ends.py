import pytest

from platforms.turns.loose_ends import loose_ends


def quoted(reply):
    return [(end.kind, end.text) for end in loose_ends(reply)]


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        ("request", "Set SLACK_WEBHOOK_URL before deploying."),
        ("request", "You'll need to run `make migrate` once."),
        ("request", "Should I keep the old column? Or drop it?"),
        ("request", "部署前请先设置 `SMTP_HOST`。"),
        ("request", "旧字段要保留还是删除？"),
        ("undone", "I couldn't run the browser tests here."),
        ("undone", "The export is not implemented yet."),
        ("undone", "导出功能尚未实现。"),
    ],
)
def test_a_sentence_is_quoted_alone(kind, sentence):
    assert quoted(f"Added fines. {sentence} The rate is daily.") == [(kind, sentence)]


@pytest.mark.parametrize(
    "reply",
    [
        "Let me know if you need anything else.",
        "Would you like me to add more tests?",
        "You should now see the fine on the receipt.",
        "I couldn't find any other callers.",
        'The form now says "Please enter a name".',
        "Git has no hook for that, so we can't know when it happens.",
        "If it still fails, the log says why.",
        "The import still fails gracefully.",
        "Not tested:",
        "Why did it break? The rate was null.",
        "如果还有其他问题，请随时告诉我。",
        "请求失败时会重试。",
    ],
)
def test_closers_and_descriptions_are_not_quoted(reply):
    assert quoted(reply) == []


def test_a_heading_speaks_for_its_list_only():
    reply = "**Manual steps:**\n1. Create the bucket\n\nChanges:\n- Added fines"
    assert quoted(reply) == [("request", "Create the bucket")]


@pytest.mark.parametrize(
    ("reply", "quote"),
    [
        ("You need to set:\n\n- `RATE`.\n- `CAP`\n\nThat is all.", "You need to set: `RATE`; `CAP`"),
        ("Please rerun:\n[code omitted]", "Please rerun: …"),
        ("1. Please rerun:\n2. Fines are daily", "Please rerun: …"),
        ("Fines work. The old column can go. Shall I go ahead?", "The old column can go. Shall I go ahead?"),
        ("The old column can go.\n\nShall I go ahead?", "Shall I go ahead?"),
    ],
)
def test_a_quote_that_cannot_stand_alone_brings_its_subject(reply, quote):
    assert quoted(reply) == [("request", quote)]
