ALTER TABLE events ADD COLUMN pull_request TEXT;

CREATE TABLE event_commits (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    tied_by TEXT NOT NULL,      -- 'log', from the trace; 'subject' or 'lines', from the repository
    position INTEGER NOT NULL,  -- its place in the trace, or else its time in seconds
    sha TEXT NOT NULL,          -- a log gives its start, or nothing
    subject TEXT NOT NULL,
    PRIMARY KEY (event, tied_by, position, sha)
) WITHOUT ROWID;

-- The repository's commits whose turns were looked for.
CREATE TABLE examined_commits (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    sha TEXT NOT NULL,
    committed_at TEXT NOT NULL,
    PRIMARY KEY (project, sha)
) WITHOUT ROWID;
