-- In both tables, `change` is "branch:NAME" or "session:ID", and `line_hashes` holds four bytes for each line of the
-- file as the user saw it. The code itself is never stored.

CREATE TABLE viewed_files (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    change TEXT NOT NULL,
    path TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    line_hashes BLOB NOT NULL,
    PRIMARY KEY (project, change, path)
);

CREATE TABLE remarks (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    change TEXT NOT NULL,
    path TEXT NOT NULL,
    side TEXT NOT NULL CHECK (side IN ('old', 'new')),
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    line_hashes BLOB NOT NULL,
    text TEXT NOT NULL,  -- empty for a draft, which only holds the place while the user types
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    resolved INTEGER NOT NULL DEFAULT 0,
    deleted_at REAL  -- a deleted remark is kept for a while, so that it can be brought back
);
CREATE INDEX remarks_by_change ON remarks (project, change);
