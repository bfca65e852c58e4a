-- One response of a model, however many lines and logs repeat it.
-- All counts are 0 where the log names only the model.
CREATE TABLE responses (
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    key TEXT NOT NULL UNIQUE,
    at TEXT NOT NULL,
    model TEXT,
    input INTEGER NOT NULL,  -- without cached tokens
    output INTEGER NOT NULL,  -- with reasoning
    cache_read INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    cache_write_hour INTEGER NOT NULL,  -- the part of cache_write that is kept for an hour, which costs more
    cost REAL,  -- in US dollars, where the log gives it
    by_sub_agent INTEGER NOT NULL,  -- as told in its parent's log
    read_with INTEGER NOT NULL
);
CREATE INDEX responses_by_turn ON responses (turn);

-- The responses of each event, its sub-agents' included. A turn that shows in two projects has them in both.
CREATE VIEW event_responses AS
    SELECT e.id AS event, e.project, t.id != e.turn OR r.by_sub_agent AS is_delegated, r.*
    FROM events e CROSS JOIN turns t ON t.id = e.turn OR t.owner = e.turn CROSS JOIN responses r ON r.turn = t.id;
