"""The page's core modules, called directly."""


def test_render_latest_the_cache_and_syntax_colour(project, start, browser):
    browser.open(start(project).url)
    browser.find("#timeline .empty")
    outcome = browser.run("""
        const { h, render } = await import("/static/core/dom.js");
        const { latest } = await import("/static/core/api.js");
        const box = document.body.appendChild(h("div"));
        const draw = (ids) => render(box, [...ids].map((id) => h("input", { key: id, id })));
        draw("abc");
        box.lastChild.focus();
        box.lastChild.value = "typed";
        draw("cdba");

        const [newest, seen] = [latest(), []];
        const slow = new Promise((resolve) => setTimeout(resolve, 10, "old"));
        for (const answer of [slow, Promise.resolve("new")]) newest(answer).then((value) => seen.push(value));
        await slow;
        await new Promise((resolve) => setTimeout(resolve));
        return [[...box.children].map(({ id }) => id).join(""), document.activeElement.value, seen];
    """)
    assert outcome == ["cdba", "typed", ["new"]]

    shared = browser.run("""
        const { cachedGet } = await import("/static/core/cache.js");
        const ask = (end) => cachedGet("/api/file_code", { file: "README.md", start: 1, end });
        const [first, merged] = [ask(1), ask(1)];
        const later = Array.from({ length: 64 }, (_, index) => ask(index + 2));
        const kept = ask(2), evicted = ask(1);
        await Promise.all([first, evicted, ...later]);
        return [merged === first, kept === later[0], evicted === first];
    """)
    assert shared == [True, True, False]

    cases = [
        ("a.py", 'x = """one\nif""" # why', ['string:"""one', 'string:if"""', "comment:# why"]),
        ("a.py", 'the end.\n"""\nreturn None', ['string:"""', "keyword:return", "number:None"]),
        ("A.cs", 'var url = "a//b"; /* c */', ["keyword:var", 'string:"a//b"', "comment:/* c */"]),
        ("a.sql", "Select 'x' -- y", ["keyword:Select", "string:'x'", "comment:-- y"]),
        ("ci/a.yml", "on: a#b", ["key:on"]),
        ("notes.unknown", "if 1", []),
    ]
    script = """const { tokenize } = await import("/static/core/syntax.js");
        return tokenize(arguments[0].split("\\n"), arguments[1]).flat()
            .filter(({ kind }) => kind && kind !== "name").map(({ kind, text }) => `${kind}:${text}`)"""
    for name, source, coloured in cases:
        assert browser.run(script, source, name) == coloured


def test_a_key_that_follows_a_closing_at_once_is_the_pages_own(project, start, browser):
    browser.open(start(project).url)
    seen = browser.run(
        """
        const { openDialog, openDrawer } = await import("/static/core/dialog.js");
        const { isShortcut } = await import("/static/core/dom.js");
        const seen = [];
        for (const open of [openDialog, openDrawer]) {
            const panel = open({ title: () => "Title", body: () => "Text", onClose: () => seen.push("closed") });
            await null;
            panel.close();
            panel.close();
            seen.push(isShortcut({ target: document.activeElement }));
        }
        await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
        return seen;
        """
    )
    assert seen == ["closed", True, "closed", True]
