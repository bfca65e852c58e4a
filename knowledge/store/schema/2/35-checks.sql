-- All of this derives from the trace, but for `head_branch`.
ALTER TABLE events ADD COLUMN checkout TEXT NOT NULL DEFAULT '';  -- empty for the project's own; else a worktree
ALTER TABLE events ADD COLUMN branch TEXT;
ALTER TABLE events ADD COLUMN head_branch TEXT;  -- what the checkout's HEAD named while the turn ran

-- Each different thing that was checked. There are far fewer of these than runs, so lookups go through them.
CREATE TABLE check_scopes (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    checkout TEXT NOT NULL,
    branch TEXT NOT NULL,  -- empty when it is unknown
    run TEXT NOT NULL,     -- JSON: a run without what came of it
    UNIQUE (project, checkout, branch, run)
);

-- A turn's last result of each scope, and its last pass.
CREATE TABLE checks (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    position TEXT NOT NULL,  -- sorts by when it ran, also among turns that ran at once
    scope INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    entry TEXT NOT NULL,     -- JSON: as in the trace's history
    edited_since TEXT,       -- JSON: the code that the turn then changed in its scope; NULL if it is no last result
    PRIMARY KEY (event, position)
) WITHOUT ROWID;
CREATE INDEX checks_by_scope ON checks (scope, outcome, position);

CREATE TRIGGER drop_unused_scope AFTER DELETE ON checks BEGIN
    DELETE FROM check_scopes WHERE id = old.scope AND NOT EXISTS (SELECT 1 FROM checks WHERE scope = old.scope);
END;

-- The code that a turn changed in each checkout and branch, which makes earlier results stale.
CREATE TABLE code_edits (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    checkout TEXT NOT NULL,
    branch TEXT NOT NULL,
    project TEXT NOT NULL,
    position TEXT NOT NULL,  -- of the last edit
    paths TEXT NOT NULL,     -- JSON: the time of each file's last edit
    PRIMARY KEY (event, checkout, branch)
) WITHOUT ROWID;
CREATE INDEX code_edits_in_order ON code_edits (project, checkout, position);
