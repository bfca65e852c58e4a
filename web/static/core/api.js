// Talks to the server. Every request names the current project and has a deadline.

import { errorText, t } from "./i18n.js";
import { state } from "./state.js";

const TIMEOUT_MILLISECONDS = 20_000;

/** `code` is the server's, or "timeout", "offline" or "cancelled". `message` is fit to show. */
export class ApiError extends Error {
  constructor(code, message, status = 0) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** The address of a GET route, for links and streams. Null and undefined parameters are left out. */
export function apiUrl(path, parameters = {}) {
  const given = Object.entries({ project: state.project, ...parameters });
  return `${path}?${new URLSearchParams(given.filter(([, value]) => value !== null && value !== undefined))}`;
}

/**
 * The JSON answer of a GET route. Rejects with an ApiError.
 * @param {{timeout?: number, signal?: AbortSignal}} [options] `timeout` is in milliseconds
 */
export function get(path, parameters = {}, options = {}) {
  return request(apiUrl(path, parameters), {}, options);
}

/** As get(), for a POST route. */
export function post(path, body = {}, options = {}) {
  const init = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ project: state.project, ...body }),
  };
  return request(path, init, options);
}

/** As post(), for a route that answers with a file. Resolves to a Blob. */
export function postForFile(path, body) {
  return post(path, body, { asFile: true });
}

/**
 * Makes a gate through which only the newest promise settles, so that a late answer never replaces a newer one:
 * `const newest = latest(); show(await newest(get(...)))`. Code that awaits an overtaken promise never resumes.
 */
export function latest() {
  let current = null;
  return (promise) => {
    current = promise;
    return new Promise((resolve, reject) => {
      Promise.resolve(promise).then(
        (value) => current === promise && resolve(value),
        (error) => current === promise && reject(error),
      );
    });
  };
}

async function request(url, init, { timeout = TIMEOUT_MILLISECONDS, signal, asFile }) {
  const deadline = AbortSignal.timeout(timeout);
  let response, answer;
  try {
    response = await fetch(url, { ...init, signal: signal ? AbortSignal.any([signal, deadline]) : deadline });
    answer = await (asFile && response.ok ? response.blob() : response.json());
  } catch {
    if (signal?.aborted) throw new ApiError("cancelled", t("common.cancelled"));
    if (deadline.aborted) throw new ApiError("timeout", t("common.timeout", { seconds: timeout / 1000 }));
    throw new ApiError("offline", t("common.offline"));
  }
  if (response.ok) return answer;
  const { code, message = response.statusText } = answer.error ?? {};
  throw new ApiError(code, errorText({ code, message }), response.status);
}
