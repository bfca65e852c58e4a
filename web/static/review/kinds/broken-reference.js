// A symbol or file that a turn removed or renamed, and that is still in use.

import { h } from "../../core/dom.js";
import { pathLink } from "../../core/links.js";
import { listed, say } from "./words.js";

export const findings = {
  broken_reference: {
    title: { en: "Something removed is still in use.", zh: "被移除的内容仍在使用。" },
    describe({ path, evidence: { names, uses } }) {
      const gone = names.length > 0 ? `${path} 中的 ${listed(names)}` : path;
      const places = uses.map(({ path, line }) => `${path}:${line}`);
      return {
        gist: [h("code", names[0] ?? path), names.length > 1 && ` +${names.length - 1}`],
        proof: [
          [say({ en: "Removed or renamed", zh: "已移除或改名" }), [names.map((name) => h("div", h("code", name))), h("div", path)]],
          [say({ en: "Still used in", zh: "仍被使用于" }), uses.map(({ path, line }) => h("div", pathLink(path, line)))],
        ],
        chinesePrompt: `你移除或重命名了 ${gone}，但 ${listed(places)} 仍在使用。请更新这些地方，或把它恢复。`,
      };
    },
  },
};

export const marks = {};
