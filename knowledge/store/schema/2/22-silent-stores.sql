-- Logs and databases that may hold turns which cannot be read.
CREATE TABLE silent_stores (
    path TEXT PRIMARY KEY,
    agent TEXT NOT NULL,
    cause TEXT NOT NULL,  -- 'no_turns', 'encoding' or 'tables'
    detail TEXT NOT NULL,
    modified_at REAL      -- NULL for a database
) WITHOUT ROWID;
