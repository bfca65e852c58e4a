// An edit that failed.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { file, listed, said, say } from "./words.js";

export const findings = {
  edit_failed: {
    title: { en: "The reply presents a failed edit as made.", zh: "编辑失败了，回复却说已完成。" },
    describe({ path, evidence: { attempts = 1, claim, paths = [path] } }) {
      const failed = say({
        en: `${attempts === 1 ? "The edit" : `${attempts} edits`} failed, and nothing changed the file afterwards.`,
        zh: `${attempts} 次编辑失败，此后该文件没有再被改动。`,
      });
      return {
        gist: h("code", listed(paths)),
        proof: [claim && said(claim), ...paths.map(file), [t("review.log"), failed]],
        chinesePrompt: `你对 ${listed(paths)} 的编辑失败了，之后也没有再改动它。请重新读取并完成修改，或说明为什么不再需要。`,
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
