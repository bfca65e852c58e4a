// Finds turns by the words of their prompts, replies and paths.

import { get } from "../core/api.js";
import { setFilters } from "../core/filters.js";
import { t } from "../core/i18n.js";
import { agentAndTime } from "../core/names.js";
import { navigate } from "../core/state.js";

const MOST_RESULTS = 7; // the palette shows eight lines, and the last may lead to the rest

/** Resolves to [{label, detail, run()}], best first; `run` selects the turn. */
export async function searchTurns(query) {
  const { results } = await get("/api/search", { q: query, limit: MOST_RESULTS + 1 });
  const items = results.map(({ event_id: turn, agent_id: agent, occurred_at: time, title, matched, snippet }) => ({
    label: (matched === "prompt" ? snippet : title) || t("timeline.no_prompt"),
    detail: matched === "prompt" ? agentAndTime(agent, time) : snippet,
    run: () => navigate({ turn }),
  }));
  const all = { label: t("catch_up.show_all"), run: () => setFilters({ q: query }) };
  return items.length > MOST_RESULTS ? [...items.slice(0, MOST_RESULTS), all] : items;
}
