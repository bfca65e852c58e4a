-- From this format on, `logs.adapter_version` and `read_with` hold the reading version: the adapter's with the digest's.

-- What a model was paid for is stored under this key, in the `fingerprint` of `analyses` and `incorporated_events`.
-- It changes when the turn goes on, and stays when a better stage derives the same turn again.
ALTER TABLE events ADD COLUMN analysis_key TEXT NOT NULL DEFAULT '';
UPDATE events SET analysis_key = fingerprint;
