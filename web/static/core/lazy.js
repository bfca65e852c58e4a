// Modules that the first screen does without. Each is a request, and together they would double the wait for it.

import { toast } from "./dialog.js";
import { t } from "./i18n.js";

// They are then loaded anyway, so that a tab left open never meets a stopped server or the modules of a newer one.
const LATEST_MILLISECONDS = 10_000;

/**
 * Stand-ins for a module's functions: `const { openUsage } = lazy(() => import(path))`.
 * Until the module is there, a call waits for it and returns a promise.
 */
export function lazy(importModule) {
  let module = null;
  const load = async () => (module = await importModule());
  const fail = (error) => {
    toast(t("common.not_loaded"), { kind: "error" });
    throw error;
  };
  const call = (name, values) => (module ? module[name](...values) : load().then(() => call(name, values), fail));
  setTimeout(load, LATEST_MILLISECONDS);
  return new Proxy({}, { get: (_, name) => (...values) => call(name, values) });
}
