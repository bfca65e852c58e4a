-- A bug of ours that was met in reading the log, and the release that had it. Another release reads the log again.
ALTER TABLE logs ADD COLUMN bug TEXT;
ALTER TABLE logs ADD COLUMN bug_release TEXT;
CREATE INDEX logs_with_bugs ON logs (path) WHERE bug IS NOT NULL;

DROP TABLE sightings;
DROP TABLE census_logs;

-- The next three tables are a cache for discovery and the doctor, of logs whose turns are not all in `turns`.
-- The columns of this one are those of `logs`.
CREATE TABLE other_logs (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    agent TEXT NOT NULL,
    adapter_version INTEGER NOT NULL DEFAULT 0,
    stamp TEXT NOT NULL DEFAULT '',
    modified_at REAL NOT NULL DEFAULT 0,
    position INTEGER NOT NULL DEFAULT 0,
    proof TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT '{}',
    skipped_for TEXT,
    skipped_lines INTEGER NOT NULL DEFAULT 0,
    unknown_types TEXT NOT NULL DEFAULT '{}',
    problem TEXT,
    gone INTEGER NOT NULL DEFAULT 0,
    bug TEXT,
    bug_release TEXT
);

-- Where a turn, or a sub-agent's task, worked. It holds no text of the conversation.
CREATE TABLE other_turns (
    id INTEGER PRIMARY KEY,
    agent TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    log INTEGER NOT NULL REFERENCES other_logs ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    parent_session TEXT,
    occurred_at TEXT NOT NULL,
    sort_key TEXT NOT NULL,
    cwd TEXT NOT NULL,
    changed TEXT NOT NULL DEFAULT '[]',    -- JSON: paths
    looked_at TEXT NOT NULL DEFAULT '[]',  -- JSON: paths
    UNIQUE (agent, turn_id, log)
);
CREATE INDEX other_turns_by_log ON other_turns (log);
CREATE INDEX other_turns_by_session ON other_turns (session_id, sort_key);

CREATE TABLE other_delegations (
    child_session TEXT NOT NULL,
    turn INTEGER NOT NULL REFERENCES other_turns ON DELETE CASCADE,
    PRIMARY KEY (child_session, turn)
) WITHOUT ROWID;
CREATE INDEX other_delegations_by_turn ON other_delegations (turn);
