-- A mark is a row of `findings` whose severity is 'mark', so that the user can raise its kind without a new review.

-- The kinds of mark that the user raised to findings, and the kinds of finding that the user silenced.
CREATE TABLE kind_choices (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind TEXT NOT NULL,
    choice TEXT NOT NULL CHECK (choice IN ('raised', 'silenced')),
    PRIMARY KEY (project, kind, choice)
) WITHOUT ROWID;

ALTER TABLE findings ADD COLUMN follow_up TEXT NOT NULL DEFAULT '';  -- a prompt for the agent, in English
CREATE INDEX findings_by_kind ON findings (severity, kind);

DROP VIEW shown_findings;
-- `is_open`: neither dismissed nor resolved.
CREATE VIEW shown_findings AS
SELECT f.*, f.rowid AS number, e.project, e.event_id, e.session_id, e.sort_key,
       coalesce(s.dismissed, 0) AS dismissed, coalesce(s.seen, 0) AS seen,
       f.resolved_by IS NULL AND NOT coalesce(s.dismissed, 0) AS is_open
FROM findings f CROSS JOIN events e ON e.id = f.event
LEFT JOIN finding_states s ON s.project = e.project AND s.id = f.id
WHERE (f.severity = 'mark') = EXISTS (
    SELECT 1 FROM kind_choices c
    WHERE c.project = e.project AND c.kind = f.kind AND c.choice = iif(f.severity = 'mark', 'raised', 'silenced')
);
