ALTER TABLE import_changes RENAME COLUMN tie_before TO kind_before;
ALTER TABLE import_changes RENAME COLUMN tie_after TO kind_after;

-- The time of the turn's last step when it was last reviewed, or NULL if it was running then.
-- It tells a second review of the same work from a review of new work.
ALTER TABLE reviews ADD COLUMN reviewed_until TEXT;
UPDATE reviews SET reviewed_until = (
    SELECT max(e.occurred_at, coalesce((
        SELECT max(at) FROM steps WHERE turn IN (SELECT e.turn UNION ALL SELECT id FROM turns WHERE owner = e.turn)
    ), '')) FROM events e WHERE e.id = event AND e.outcome NOT NULL
) WHERE due = 0;

-- The parts of a turn's review that raised an exception. They are shown as problems, and tried again at each start.
CREATE TABLE review_failures (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    part TEXT NOT NULL,
    error TEXT NOT NULL,  -- its type and place, never its message
    PRIMARY KEY (event, part)
) WITHOUT ROWID;
