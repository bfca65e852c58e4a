"""Compare the counts of each commit with git: `python3 -m tests.benchmarks.git_agreement REPOSITORY [COMMITS]`."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from snapshot.git.cache import GitCache
from snapshot.git.comparison import Comparison
from snapshot.git.repository import Repository


def counted_by_git(top, old, new):
    command = ["git", "-C", top, "diff-tree", "-r", "-z", "--numstat", "--no-renames", old, new]
    output = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="surrogateescape")
    rows = (record.split("\t", 2) for record in output.split("\0")[:-1])
    return {path: (None, None) if added == "-" else (int(added), int(deleted)) for added, deleted, path in rows}


def main(top, limit=1000):
    repository, cache, tally = Repository(Path(top), ""), GitCache(), Counter()
    for commit in repository.commits("HEAD", limit=int(limit)):
        for parent in commit.parents[:1]:
            theirs = counted_by_git(top, parent, commit.sha)
            files = Comparison(repository, parent, commit.sha, cache).files
            tally["commits"] += 1
            tally["commits with other files"] += {file.path for file in files} != theirs.keys()
            for file in files:
                ours = (file.additions, file.deletions)
                verdict = "same" if ours == theirs.get(file.path) else file.unreadable or "different"
                tally[verdict] += 1
                if verdict == "different":
                    print(commit.sha[:8], file.path, ours, theirs.get(file.path))
    print(dict(tally))


if __name__ == "__main__":
    main(*sys.argv[1:])
