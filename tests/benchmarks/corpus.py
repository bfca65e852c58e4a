"""Seeded, made-up inputs of any size: Claude Code logs, and a Python repository."""

import json
import os
import random
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

_TURNS_PER_LOG = 25
_NOUNS = ["order", "price", "seat", "ticket", "cache", "user", "token", "report", "queue", "page", "film", "refund"]
_VERBS = ["add", "check", "load", "merge", "parse", "rename", "save", "send", "sort", "split"]


def module_path(number):
    return f"{_NOUNS[number % len(_NOUNS)]}/part{number // 240}/module{number}.py"


def source(chance, functions, modules):
    imports = (_import(chance, modules) for _ in range(3))
    return "".join(imports) + "".join(_function(chance) for _ in range(functions))


def _import(chance, modules):
    return f"import {module_path(chance.randrange(modules))[:-3].replace('/', '.')}\n"


def _function(chance):
    verb, noun, other = chance.choice(_VERBS), *chance.sample(_NOUNS, 2)
    return (
        f"\n\ndef {verb}_{noun}_{chance.randrange(10**4)}({noun}, {other}=None):\n"
        f'    """{verb.title()} one {noun} for its {other}."""\n'
        f"    if {other} is None:\n        {other} = {noun}.get({other!r}, {chance.randrange(999)})\n"
        f"    return [{verb}(item, {other}) for item in {noun}.items if item.{other}]\n"
    )


def lay_repository(folder, modules):
    chance = random.Random(1)
    for number in range(modules):
        path = folder / module_path(number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source(chance, chance.randrange(2, 40), modules), encoding="utf-8")


def lay_logs(home, project, megabytes, share=1.0):
    """Day-old logs, of which `share` are the project's. Returns their paths, and how many turns are the project's."""
    chance, paths, size, ours = random.Random(1), [], 0, 0
    bodies = [source(chance, chance.randrange(4, 60), 200) for _ in range(300)]
    while size < megabytes * 10**6:
        is_ours = ours <= share * len(paths)
        session = _Session(
            chance, bodies, project if is_ours else home / "other", time.time() - 86_400 * 30 + size / 2e3
        )
        for _ in range(_TURNS_PER_LOG):
            session.turn()
        paths.append(session.save(home))
        size += paths[-1].stat().st_size
        ours += is_ours
    return paths, ours * _TURNS_PER_LOG


def lay_small_turns(home, project, turns):
    """Turns of one edit each, a third of them with a test run, spread over the past year."""
    chance, logs = random.Random(1), turns // _TURNS_PER_LOG
    bodies = [source(chance, 2, 200) for _ in range(300)]
    for number in range(logs):
        session = _Session(chance, bodies, project, time.time() - 86_400 * 365 * (1 - number / logs))
        for _ in range(_TURNS_PER_LOG):
            session.small_turn()
        session.save(home)


class _Session:
    def __init__(self, chance, bodies, cwd, now):
        self.chance, self.bodies, self.cwd, self.now = chance, bodies, cwd, now
        self.id, self.parent, self.lines = self.new_id(), None, []

    def new_id(self):
        return str(uuid.UUID(int=self.chance.getrandbits(128)))

    def words(self, count):
        return " ".join(self.chance.choices([*_NOUNS, *_VERBS, "the", "and", "of"], k=count)).capitalize() + "."

    def turn(self):
        self.record("user", {"content": self.words(25)})
        acts = [self.read, self.edit, self.edit_import, self.edit_test, self.write, self.test]
        for act in self.chance.choices(acts, (25, 5, 2, 2, 1, 5), k=self.chance.randrange(2, 14)):
            act(str(self.cwd / module_path(self.chance.randrange(200))), self.chance.choice(self.bodies))
        self.record("assistant", {"content": [{"type": "text", "text": self.words(90)}], "stop_reason": "end_turn"})

    def small_turn(self):
        self.record("user", {"content": self.words(12)})
        path = str(self.cwd / module_path(self.chance.randrange(200)))
        self.edit(path, self.chance.choice(self.bodies))
        if self.chance.randrange(3) == 0:
            self.test(path, None)
        usage = {"input_tokens": self.chance.randrange(9000), "output_tokens": self.chance.randrange(900)}
        billed = {"id": self.new_id(), "model": "claude-sonnet-4-5", "usage": usage, "stop_reason": "end_turn"}
        self.record("assistant", {"content": [{"type": "text", "text": self.words(20)}], **billed})

    def save(self, home):
        path = home / ".claude/projects" / self.cwd.name / f"{self.id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(self.lines), encoding="utf-8")
        os.utime(path, (self.now, self.now))
        return path

    def read(self, path, body):
        self.call("Read", {"file_path": path}, body, {"type": "text", "file": {"filePath": path, "content": body}})

    def edit(self, path, body):
        self.insert(path, body, self.end_of_a_function(body), _function(self.chance))

    def edit_import(self, path, body):
        self.insert(path, body, 3, _import(self.chance, 200))

    def edit_test(self, path, body):
        body, test = (text.replace("def ", "def test_") for text in (body, _function(self.chance)))
        self.insert(str(self.cwd / "tests" / f"test_{Path(path).name}"), body, self.end_of_a_function(body), test)

    def write(self, path, body):
        details = {"type": "create", "filePath": path, "content": body, "structuredPatch": []}
        self.call("Write", {"file_path": path, "content": body}, f"File created successfully at: {path}", details)

    def end_of_a_function(self, body):
        return self.chance.choice([at for at, line in enumerate(body.splitlines(), 1) if line.startswith("    return")])

    def insert(self, path, body, at, text):
        """Logged as Claude Code does: the whole file as it was, and a patch with three lines of context."""
        lines = body.splitlines()
        above, below = lines[at - 3 : at], lines[at : at + 3]
        sides = ((" ", above), ("+", text.splitlines()), (" ", below))
        patch = {
            "oldStart": at - 2,
            "newStart": at - 2,
            "lines": [mark + line for mark, side in sides for line in side],
        }
        old = "\n".join(above) + "\n"
        details = {"filePath": path, "originalFile": body, "structuredPatch": [patch]}
        self.call("Edit", {"file_path": path, "old_string": old, "new_string": old + text}, "Updated.", details)

    def test(self, path, _):
        output = f"{path} {'.' * 60}\n" * 20 + "1200 passed in 3.20s"
        self.call("Bash", {"command": f"pytest -q -k {self.chance.choice(_NOUNS)} 2>&1 | tail -30"}, output, None)

    def call(self, tool, given, output, details):
        call = {"type": "tool_use", "id": f"toolu_{self.chance.getrandbits(96):x}", "name": tool, "input": given}
        self.record("assistant", {"content": [{"type": "thinking", "thinking": self.words(60)}]})
        self.record("assistant", {"content": [call], "stop_reason": "tool_use"})
        result = {"tool_use_id": call["id"], "type": "tool_result", "content": output}
        self.record("user", {"content": [result]}, toolUseResult=details)

    def record(self, role, message, **fields):
        self.now += 1
        place = {"parentUuid": self.parent, "uuid": self.new_id(), "sessionId": self.id, "cwd": str(self.cwd)}
        moment = datetime.fromtimestamp(self.now, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record = {**place, "type": role, "timestamp": moment, "message": {"role": role, **message}, **fields}
        self.parent = place["uuid"]
        self.lines.append(json.dumps(record, separators=(",", ":")) + "\n")
