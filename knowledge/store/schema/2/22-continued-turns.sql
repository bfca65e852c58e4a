-- A prompt came in the midst of the turn's work, which went on in the next turn.
ALTER TABLE turns ADD COLUMN continued INTEGER NOT NULL DEFAULT 0;
