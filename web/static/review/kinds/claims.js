// Findings and marks about what a reply says of the checks.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { link, pathLink } from "../../core/links.js";
import { listed, said, say, shortened } from "../words.js";

export const findings = {
  claim_contradicted: {
    title: { en: "Says the tests pass; the last run failed.", zh: "声称测试通过，但最后一次运行失败。" },
    describe({ evidence }) {
      const { claim, command, exit_code: code } = evidence;
      const outcome = code
        ? t("timeline.exited", { code: String(code) })
        : say({ en: "reported failures", zh: "报告了失败" });
      return {
        gist: [h("code", shortened(command)), " ", outcome],
        proof: [said(claim), [t("review.last_run"), [h("code", command), " ", outcome]], ...sinceThen(evidence, true)],
        chinesePrompt: `你说“${claim}”，但最后一次测试运行失败了：\`${command}\`。请重新运行，在不削弱测试的前提下修复失败项，并告诉我真实结果。`,
      };
    },
  },

  claim_unverified: {
    title: { en: "Says the tests pass; none ran after the last edit.", zh: "声称测试通过，但最后一次编辑后没有运行过。" },
    describe({ evidence }) {
      const { claim, last_run: command, edited_since: paths } = evidence;
      const run = command ? h("code", command) : say({ en: "No tests ran in that turn.", zh: "那一轮没有运行测试。" });
      return {
        gist: h("code", paths.at(-1)),
        proof: [said(claim), [t("review.last_run"), run], ...sinceThen(evidence, Boolean(command))],
        chinesePrompt: `你说“${claim}”，但在最后一次编辑 ${listed(paths)} 之后没有运行过测试。请现在运行测试，并告诉我真实结果。`,
      };
    },
  },
};

export const marks = {};

function sinceThen({ edited_since: paths, earlier_turn: turn }, afterRun) {
  const links = paths.map((path) => h("div", pathLink(path)));
  return [
    paths.length > 0 && [t(afterRun ? "review.edited_since" : "review.edited"), links],
    turn && [t("review.when"), link({ turn }, {}, t("review.earlier_turn"))],
  ];
}
