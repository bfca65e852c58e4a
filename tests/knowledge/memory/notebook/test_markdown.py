import random

import pytest

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.chunks import chunks_of
from knowledge.memory.notebook.merge import Draft, merge
from knowledge.memory.notebook.names import by_name, note_path, safe_name
from knowledge.store.note_index import Link
from snapshot.errors import UserError


@pytest.mark.parametrize(
    ("logged", "written"),
    [
        ("snake_case in shop/cart.py costs 3.50", "snake_case in shop/cart.py costs 3.50"),
        ("[[pinned]]", r"\[\[pinned\]\]"),
        ("![x](http://example.test/a.png)", r"!\[x\]\(http\://example.test/a.png)"),
        ("<img src=x> <!-- hide", r"\<img src=x> \<!-- hide"),
        ("`$= run()` #tag *a* _b_ %%c", r"\`\$= run()\` \#tag \*a\* \_b\_ \%%c"),
        ("one\n---\ntitle: two\x1b[31m", "one --- title: two\ufffd\\[31m"),
    ],
)
def test_logged_text_is_only_text(logged, written):
    assert markdown.inert(logged) == written


def test_no_logged_text_makes_a_link_or_loses_a_character():
    dice = random.Random(7)
    pieces = ["[[", "]]", "[", "](", "\\", "|", "^", " ^abc", "a", "中", "<!--", "-->", "--(x)-->", "`", "#", "_", " "]
    for _ in range(2000):
        text = " ".join("".join(dice.choices(pieces, k=dice.randint(1, 9))).split())
        for written in (markdown.inert(text), markdown.escape(text)):
            assert (list(markdown.links(written)), markdown.block_id(f"x {written}")) == ([], None)
            assert markdown.plain(written) == text


def test_a_quoted_line_opens_no_block():
    lines = markdown.quoted("# a\n\n---\n1. b\n> [!note]")
    assert lines == [r"> \# a", r"> \---", r"> 1\. b", r"> \> \[!note\]"]


def test_relations_and_citations_are_read_as_people_type_them():
    assert list(markdown.links("[[Billing]] --(depends on)--> [[topics/Tax.md|tax]] ([[archive/x#^ab|then]])")) == [
        Link("billing"),
        Link("topics/tax", "", "depends on", "billing"),
        Link("archive/x", "ab"),
    ]


def test_names_differ_even_where_case_does_not_count():
    names = [safe_name(text).lower() for text in ("a/b.py", "a-b.py", "A/b.py", "con", "..", "模块", "x" * 999)]
    assert len(set(names)) == 7
    assert [note_path(name) for name in names] == [f"{name}.md" for name in names]
    assert by_name(["topics/tax.md", "Tax.md"]) == {"topics/tax": "topics/tax.md", "tax": "Tax.md"}


@pytest.mark.parametrize("name", ["", "../x", "/etc/x", "a//b", ".obsidian/x", "a\\b", "C:x", "nul", "x" * 300])
def test_a_name_cannot_leave_the_notebook(name):
    with pytest.raises(UserError, match="cannot name a note"):
        note_path(name)


def test_chunks_follow_headings_and_hold_no_code():
    text = "---\ntags:\n  - money\n---\n# Tax\nIntro\n## Rates\n```sh\n# not a heading\n```\nLow ones\n## Alone\n"
    assert [(chunk.line, chunk.title, chunk.text) for chunk in chunks_of("tax.md", text)] == [
        (5, "Tax", "Intro"),
        (7, "Tax › Rates", "[code omitted]\nLow ones"),
        (12, "Tax › Alone", "## Alone"),
        (1, "Tax", "tags: - money"),
    ]


def draft(*recent, findings=()):
    return Draft({"type": "context"}, {"# Context": [], "## Findings": findings, "## Recent": recent})


def body(text):
    return text.removeprefix('---\ntype: "context"\n---\n').partition("\n\n<!-- topocode")[0]


def test_an_untouched_note_follows_its_draft():
    old = merge("", draft("- b", "- a", findings=["- f"]))
    assert body(old) == "# Context\n\n## Findings\n- f\n\n## Recent\n- b\n- a"
    assert merge(old, draft("- c", "- b")) == merge("", draft("- c", "- b"))
    assert merge(merge("", draft("- a")), draft("- b", "- a", findings=["- f"])) == old


def test_a_line_copied_under_a_heading_of_the_user_stays():
    text = merge(merge("", draft("- a")) + "\n## Important\n- a\n", draft("- b"))
    assert body(text).endswith("- b\n\n\n## Important\n- a")


def test_lines_that_were_added_changed_deleted_or_commented_on_stay_so():
    text = merge("", draft("- d", "- c", "- b", "- a", findings=["- f"]))
    text = (
        text.replace("- f\n", "- f\nMine.\n").replace("- d\n", "").replace("- c", "- c!").replace("- a", "- a\n  why")
    )
    assert body(merge(text, draft("- e", "- d", "- c"))) == (
        "# Context\n\n## Findings\nMine.\n\n## Recent\n- e\n- c!\n- a\n  why"
    )


def test_no_run_of_edits_and_summaries_loses_a_line_of_the_users():
    for seed in range(100):
        dice, text, own = random.Random(seed), merge("", draft()), []
        for number in range(12):
            lines = text.split("\n")
            own.append(dice.choice(["- mine {}", "## Mine {}", "  mine {}", "mine {}"]).format(number))
            lines.insert(dice.randint(3, len(lines)), own[-1])
            if lines[gone := dice.randrange(3, len(lines))] not in own:
                del lines[gone]
            wanted = draft(*(f"- turn {n}" for n in range(number, number - 3, -1)), findings=["- f"] * (number % 2))
            text = merge("\n".join(lines), wanted)
            assert [text.split("\n").count(line) for line in own] == [1] * len(own)
            assert f"- turn {number}\n" in text
            assert merge(text, wanted) == text
