// Finds files by path and symbols by name.

import { get } from "../core/api.js";
import { navigate } from "../core/state.js";
import { splitPath } from "./tree.js";

/** Resolves to [{label, detail, path, line, run()}], best first; `run` opens the guide. */
export async function searchFiles(query) {
  const { results } = await get("/api/file_search", { q: query });
  return results.map(({ path, symbol, line }) => {
    const [folder, name] = splitPath(path);
    return {
      label: symbol ?? (line ? `${name}:${line}` : name),
      detail: symbol ? `${path}:${line}` : folder,
      path,
      line,
      run: () => navigate({ file: path, line }),
    };
  });
}
