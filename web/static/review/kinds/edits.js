// Findings and marks about what edits did.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { file, listed, say } from "../words.js";

export const findings = {
  tests_weakened: {
    title: { en: "Tests were weakened.", zh: "测试被削弱。" },
    describe({ path, evidence: { file_deleted: gone, removed, removed_count: count, skipped } }) {
      const losses = [
        count > 0 && say({ en: `${count} test${count === 1 ? "" : "s"} removed`, zh: `删除了 ${count} 个测试` }),
        count === 0 && gone && say({ en: "deleted whole", zh: "被整个删除" }),
        skipped > 0 && say({ en: `${skipped} skip${skipped === 1 ? "" : "s"} added`, zh: `新增了 ${skipped} 处跳过` }),
      ];
      const summary = listed(losses.filter(Boolean));
      const what = count > 0 ? `${summary} (${listed(removed)})` : summary;
      const names = h("code", listed(removed), count > removed.length && " …");
      return {
        gist: [h("code", path), " · ", summary],
        proof: [file(path), [t("review.log"), summary], count > 0 && [say({ en: "Removed", zh: "已删除" }), names]],
        chinesePrompt: `你削弱了 ${path} 中的测试：${what}。请恢复它们并使其通过，或逐一说明为什么不再需要。`,
      };
    },
  },
};

export const marks = {};
