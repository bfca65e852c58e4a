// Which turns the timeline shows.

import { chosenFilters } from "../core/filters.js";
import { isOpen } from "../review/findings.js";

/** For each parameter of /api/events that filters, the same test for a turn that arrives live. */
const TESTS = {
  new: (event) => event.is_new,
  q: () => true, // only the server can tell, so History asks it again
  changed: (event) => event.files.length + event.commits.length > 0,
  findings: (event) => event.findings.some(isOpen),
  dismissed: (event) => event.findings.some(({ dismissed }) => dismissed),
  mark: (event, kind) => event.marks.some((mark) => mark.kind === kind),
  agent: (event, agent) => event.agent_id === agent,
  component: (event, component) => event.impact.components.includes(component),
  file: (event, file) => event.files.some(({ path }) => path === file || path.startsWith(`${file}/`)),
  path: (event, part) => event.files.some(({ path }) => path.toLowerCase().includes(part.toLowerCase())),
  since: (event, time) => event.occurred_at >= time,
  until: (event, time) => event.occurred_at <= time,
};

/** The filters in force, as History takes them. */
export function activeFilters() {
  return Object.entries(chosenFilters()).map(([name, value]) => ({
    parameters: { [name]: value },
    accepts: (event) => TESTS[name](event, value),
  }));
}
