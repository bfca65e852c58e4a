-- Turns whose review changed after the notes told of them. Triggers fill it, so no writer of reviews can forget to.
CREATE TABLE outdated_notes (
    event INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    changes INTEGER NOT NULL DEFAULT 1  -- so that a change made while the notes are being written is not lost
);

CREATE VIEW summarised_events AS
SELECT e.id FROM events e JOIN project_marks m ON m.project = e.project AND m.name = 'memory_summarised_to'
WHERE e.outcome IS NOT NULL AND e.news_serial <= m.value;

CREATE TRIGGER notes_follow_reviews AFTER UPDATE OF trace, structure ON reviews
WHEN OLD.trace != NEW.trace OR OLD.structure != NEW.structure BEGIN
    INSERT INTO outdated_notes (event) SELECT id FROM summarised_events WHERE id = NEW.event
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

CREATE TRIGGER notes_follow_new_findings AFTER INSERT ON findings BEGIN
    INSERT INTO outdated_notes (event) SELECT id FROM summarised_events WHERE id = NEW.event
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

CREATE TRIGGER notes_follow_deleted_findings AFTER DELETE ON findings BEGIN
    INSERT INTO outdated_notes (event) SELECT id FROM summarised_events WHERE id = OLD.event
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

CREATE TRIGGER notes_follow_resolved_findings AFTER UPDATE OF resolved_by ON findings BEGIN
    INSERT INTO outdated_notes (event) SELECT id FROM summarised_events WHERE id = NEW.event
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

-- Notes of format 1 may lack the dependencies of a review that ended after their summary.
INSERT INTO project_marks (project, name, value)
SELECT project, 'memory_summarised_to', max(serial) FROM events
WHERE project IN (SELECT project FROM project_marks WHERE name = 'memory_epoch') GROUP BY project;
INSERT INTO outdated_notes (event) SELECT id FROM summarised_events JOIN reviews ON event = id WHERE structure != '{}';
