-- JSON: what the step showed of the branches of checkouts.
ALTER TABLE steps ADD COLUMN branches TEXT NOT NULL DEFAULT '';
