-- From this format on, `logs.adapter_version` and `read_with` hold the reading version: the adapter's with the digest's.

-- What a model was paid for is stored under this key, in the `fingerprint` of `analyses` and `incorporated_events`.
-- It changes when the turn goes on, and stays when a better stage derives the same turn again.
ALTER TABLE events ADD COLUMN analysis_key TEXT NOT NULL DEFAULT '';
UPDATE events SET analysis_key = fingerprint;

-- The serial of the last change that came from the turn going on. `serial` also rises when it is derived again.
ALTER TABLE events ADD COLUMN news_serial INTEGER NOT NULL DEFAULT 0;
UPDATE events SET news_serial = serial;

-- Logs that are being read again with a newer version.
CREATE TABLE reread_logs (
    log INTEGER PRIMARY KEY REFERENCES logs ON DELETE CASCADE,
    read_until REAL NOT NULL  -- when the log had last been written as the older version read it
);

-- Turns whose events are to be built again from their steps.
CREATE TABLE outdated_turns (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    sort_key TEXT NOT NULL
);
CREATE INDEX outdated_turns_in_order ON outdated_turns (sort_key);

-- Turns whose events could not be built because of a bug in TopoCode.
CREATE TABLE turn_faults (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    error TEXT NOT NULL
);
