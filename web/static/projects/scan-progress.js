// Polls a route until the server has finished reading the logs for it.

import { get, latest } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";

const POLL_MILLISECONDS = 400;
const REST_FACTOR = 3; // slow answers delay the scan, so they are asked for less often

/**
 * Asks `route` again for as long as its answer has a `scan`, and calls `redraw()` after each answer or error.
 * `load(true)` also has the server look for what the logs have gained.
 * @returns {{answer: ?object, error: ?Error, load(refresh?: boolean): Promise<void>, stop(): void}}
 */
export function pollScan(route, redraw) {
  const newest = latest();
  let timer = null;
  let stopped = false;
  const watch = { answer: null, error: null, load, stop };

  async function load(refresh = false) {
    clearTimeout(timer);
    if (stopped) return;
    const asked = performance.now();
    try {
      Object.assign(watch, { answer: await newest(get(route, { refresh })), error: null });
      const pause = Math.max(POLL_MILLISECONDS, REST_FACTOR * (performance.now() - asked));
      if (watch.answer.scan) timer = setTimeout(load, pause);
    } catch (error) {
      watch.error = error;
    }
    if (!stopped) redraw();
  }

  function stop() {
    stopped = true;
  }

  return watch;
}

/** How far the logs have been read. */
export function scanProgress(scan) {
  const text = scan.total ? t("shell.scanning", scan) : t("projects.looking");
  const bar = h("progress", { max: scan.total || 1, value: scan.done, "aria-label": text });
  return h("div", { key: "scan", class: "scan-progress small muted", role: "status" }, text, bar);
}
