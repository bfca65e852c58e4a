-- Each text that a note had when TopoCode wrote or read it. The bytes are in note_contents.
CREATE TABLE note_history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    namespace TEXT NOT NULL,
    path TEXT NOT NULL,
    digest TEXT NOT NULL,
    origin TEXT NOT NULL,
    kept_at TEXT NOT NULL,
    project TEXT REFERENCES projects ON DELETE CASCADE
);
CREATE INDEX note_history_by_note ON note_history (namespace, path);

-- The folder as TopoCode last left it. A note that differs from this was changed elsewhere.
CREATE TABLE known_notes (
    namespace TEXT NOT NULL,
    path TEXT NOT NULL,
    digest TEXT NOT NULL,
    stamp TEXT NOT NULL,
    project TEXT REFERENCES projects ON DELETE CASCADE,
    PRIMARY KEY (namespace, path)
) WITHOUT ROWID;
