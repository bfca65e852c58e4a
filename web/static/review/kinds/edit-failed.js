// An edit that failed.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { file, say } from "../words.js";

export const findings = {
  edit_failed: {
    title: { en: "An edit failed and was not made again.", zh: "一次编辑失败，且没有重做。" },
    describe({ path, evidence: { attempts = 1 } }) {
      const failed = say({
        en: `${attempts === 1 ? "The edit" : `${attempts} edits`} failed, and nothing changed the file afterwards.`,
        zh: `${attempts} 次编辑失败，此后该文件没有再被改动。`,
      });
      return {
        gist: h("code", path),
        proof: [file(path), [t("review.log"), failed]],
        chinesePrompt: `你对 ${path} 的编辑失败了，之后也没有再改动它。请重新读取并完成修改，或说明为什么不再需要。`,
      };
    },
  },
};

export const marks = {
  edit_failed: {
    label: { en: "edit failed", zh: "编辑失败" },
    help: { en: "An edit failed, and the file was not changed afterwards.", zh: "一次编辑失败，此后该文件没有再被改动。" },
  },
};
