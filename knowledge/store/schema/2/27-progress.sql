-- Where the session stood when the turn ended, or stands now. Each is empty if the log says nothing of it.
ALTER TABLE turns ADD COLUMN todos TEXT NOT NULL DEFAULT '';  -- JSON: id, text and status of each
ALTER TABLE turns ADD COLUMN waiting TEXT NOT NULL DEFAULT '';  -- JSON: kind and text
ALTER TABLE turns ADD COLUMN session_title TEXT NOT NULL DEFAULT '';
-- As `waiting`, but told by a status file beside the log.
ALTER TABLE turns ADD COLUMN reported_waiting TEXT NOT NULL DEFAULT '';
CREATE INDEX turns_waiting ON turns (active_at) WHERE outcome IS NULL AND (waiting != '' OR reported_waiting != '');
