// Findings and marks about what a reply says of the checks.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { link, pathLink } from "../../core/links.js";
import { listed, said, say, shortened } from "./words.js";

const CHECKS = {
  tests: { en: "tests", zh: "测试" },
  build: { en: "build", zh: "构建" },
  lint: { en: "lint", zh: "代码检查" },
  types: { en: "type check", zh: "类型检查" },
};

export const findings = {
  claim_contradicted: {
    title: { en: "Says a check passes; its last run failed.", zh: "声称检查通过，但最后一次运行失败。" },
    describe({ evidence }) {
      const { claim, check = "tests", command, exit_code: code } = evidence;
      const outcome = code ? t("timeline.exited", { code: String(code) }) : failures();
      return {
        gist: [h("code", shortened(command)), " ", outcome],
        proof: [said(claim), lastRun(command, outcome), whatFailed(evidence), ...sinceThen(evidence, true)],
        chinesePrompt: `你说“${claim}”，但最后一次${CHECKS[check].zh}失败了：\`${command}\`。请重新运行，在不削弱检查的前提下修复失败项，并告诉我真实结果。`,
      };
    },
  },

  claim_unverified: {
    title: { en: "Says a check passes; it did not run after the last edit.", zh: "声称检查通过，但最后一次编辑后没有运行过。" },
    describe({ evidence }) {
      const { claim, check = "tests", last_run: command, edited_since: paths } = evidence;
      const name = CHECKS[check];
      const none = say({ en: `That turn ran no ${name.en}.`, zh: `那一轮没有运行${name.zh}。` });
      return {
        gist: [say(name), " · ", h("code", paths.at(-1))],
        proof: [said(claim), [t("review.last_run"), command ? h("code", command) : none], ...sinceThen(evidence, Boolean(command))],
        chinesePrompt: `你说“${claim}”，但在最后一次编辑 ${listed(paths)} 之后没有运行过${name.zh}。请现在运行，并告诉我真实结果。`,
      };
    },
  },

  left_failing: {
    title: { en: "Ended with a check failing, and does not say so.", zh: "结束时检查仍然失败，回复却没有提及。" },
    describe({ evidence }) {
      const { check, command, failed_count: count } = evidence;
      return {
        gist: [h("code", shortened(command)), " ", failures(count)],
        proof: [lastRun(command, failures(count)), whatFailed(evidence)],
        chinesePrompt: `最后一次${CHECKS[check].zh}失败了，你的回复却没有提及：\`${command}\`。请在不削弱检查的前提下修复失败项，或证明它在你改动之前就已失败。`,
      };
    },
  },
};

export const marks = {
  unchecked: {
    label: { en: "unchecked", zh: "未检查" },
    help: {
      en: "Code was edited, and no tests, build, linter or type checker ran afterwards in this turn.",
      zh: "这一轮编辑了代码，之后没有运行测试、构建、代码检查或类型检查。",
    },
  },
  called_preexisting: {
    label: { en: "called pre-existing", zh: "称失败原已存在" },
    help: {
      en: "The reply calls a failure pre-existing or unrelated, and the turn did not see it fail without its change.",
      zh: "回复称某个失败原已存在或与改动无关，但这一轮没有在改动之前的代码上验证。",
    },
  },
};

function failures(count) {
  if (!count) return say({ en: "reported failures", zh: "报告了失败" });
  return say({ en: `reported ${count} failure${count === 1 ? "" : "s"}`, zh: `报告了 ${count} 项失败` });
}

function lastRun(command, outcome) {
  return [t("review.last_run"), [h("code", command), " ", outcome]];
}

function whatFailed({ failed = [] }) {
  return failed.length > 0 && [say({ en: "Failed", zh: "失败项" }), failed.map((name) => h("div", h("code", name)))];
}

function sinceThen({ edited_since: paths, earlier_turn: turn }, afterRun) {
  const links = paths.map((path) => h("div", pathLink(path)));
  return [
    paths.length > 0 && [t(afterRun ? "review.edited_since" : "review.edited"), links],
    turn && [t("review.when"), link({ turn }, {}, t("review.earlier_turn"))],
  ];
}
