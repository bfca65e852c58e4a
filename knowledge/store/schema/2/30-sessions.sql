-- Lets a page of sessions name all of the project's agents without reading every event.
CREATE INDEX events_by_agent ON events (project, agent, sort_key);
