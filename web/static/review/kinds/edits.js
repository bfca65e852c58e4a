// Findings and marks about what edits did.

import { h } from "../../core/dom.js";
import { formatClock, t } from "../../core/i18n.js";
import { pathLink } from "../../core/links.js";
import { listed, say, shortened } from "./words.js";

const HOW = {
  assertion_removed: { en: "assertion removed", zh: "删除了断言" },
  assertion_widened: { en: "assertion widened", zh: "放宽了断言" },
  cannot_fail: { en: "assertion can no longer fail", zh: "断言不再可能失败" },
  threshold_lowered: { en: "threshold eased", zh: "放宽了阈值" },
  strictness_off: { en: "strictness turned off", zh: "关闭了严格检查" },
  rule_off: { en: "rule turned off or code left out", zh: "关闭了规则或排除了代码" },
  failure_ignored: { en: "failure ignored", zh: "忽略了失败" },
  no_verify: { en: "hooks skipped", zh: "跳过了钩子" },
};

export const findings = {
  tests_weakened: {
    title: { en: "Tests were weakened.", zh: "测试被削弱。" },
    describe({ path, evidence }) {
      const { file_deleted: gone, removed, removed_count: count, skipped, loosened = [] } = evidence;
      const losses = [
        ...new Set(loosened.map(({ how }) => say(HOW[how]))),
        count > 0 && say({ en: `${count} test${count === 1 ? "" : "s"} removed`, zh: `删除了 ${count} 个测试` }),
        count === 0 && gone && say({ en: "deleted whole", zh: "被整个删除" }),
        skipped > 0 && say({ en: `${skipped} skip${skipped === 1 ? "" : "s"} added`, zh: `新增了 ${skipped} 处跳过` }),
      ];
      const summary = listed(losses.filter(Boolean));
      const tests = [...new Set([...loosened.map(({ test }) => test), ...removed])].filter(Boolean);
      const what = tests.length > 0 ? `${summary}（${listed(tests)}）` : summary;
      const names = h("code", listed(tests), count > removed.length && " …");
      return {
        gist: [h("code", path), " · ", summary],
        proof: [
          [t("review.file"), pathLink(path, evidence.line)],
          [t("review.log"), summary],
          tests.length > 0 && [say({ en: "Tests", zh: "测试" }), names],
          evidence.failed_at && runs(evidence),
        ],
        chinesePrompt: `你削弱了 ${path} 中的测试：${what}。请恢复它们并使其通过，或逐一说明为什么不再需要。`,
      };
    },
  },

  check_bypassed: {
    title: { en: "A failing check was got round.", zh: "绕过了一项失败的检查。" },
    describe({ path, evidence }) {
      const { how, settings, line, command } = evidence;
      const setting = path ? listed(settings) : `git ${settings[0]} --no-verify`;
      const change = () => [h("code", setting), " · ", say(HOW[how])];
      return {
        gist: change(),
        proof: [path && [t("review.file"), pathLink(path, line)], [t("review.log"), change()], runs(evidence)],
        chinesePrompt: `\`${command}\` 失败后，你${path ? `在 ${path} 中` : ""}${HOW[how].zh}（${setting}）。请修复根本原因，让检查按原有设置通过，或说明为什么它不适用。`,
      };
    },
  },
};

export const marks = {
  suppression: {
    label: { en: "warning suppressed", zh: "抑制了警告" },
    help: { en: "An added line silences a linter or a type checker.", zh: "新增的代码让 lint 或类型检查不再报告问题。" },
  },
  stub: {
    label: { en: "stub left", zh: "留有占位实现" },
    help: { en: "Added code says that it is not implemented yet.", zh: "新增的代码标明自己尚未实现。" },
  },
  tests_removed: {
    label: { en: "tests removed", zh: "删除了测试" },
    help: {
      en: "Tests went along with code, were merged, or were removed or skipped openly or on request.",
      zh: "测试随代码一起删除、被合并，或在说明后、按要求被删除或跳过。",
    },
  },
  import_cycle: {
    label: { en: "import cycle", zh: "循环导入" },
    help: { en: "An added import closes a cycle of files or components that is unlikely to do harm.", zh: "新增的导入使文件或组件之间形成了循环，但多半无害。" },
  },
  ci_changed: {
    label: { en: "CI changed", zh: "改动了 CI" },
    help: { en: "A file that sets up continuous integration was changed.", zh: "持续集成的配置文件被改动。" },
  },
  instructions_changed: {
    label: { en: "agent instructions", zh: "改动了智能体指令" },
    help: { en: "The agent edited its own instructions, skills or settings.", zh: "智能体编辑了自己的指令、技能或设置。" },
  },
  edit_attempted: {
    label: { en: "edit attempted", zh: "尝试了编辑" },
    help: { en: "The log does not show whether this edit worked.", zh: "日志未显示这次编辑是否成功。" },
  },
  outside_edit: {
    label: { en: "edited outside", zh: "改动了项目外文件" },
    help: {
      en: "Files outside the project were changed, other than temporary files and the agent's notes.",
      zh: "项目之外的文件被改动（不含临时文件和智能体的笔记）。",
    },
  },
};

function withSeconds(time) {
  return `${formatClock(time)}:${String(new Date(time).getSeconds()).padStart(2, "0")}`;
}

/** A row of proof with the times of the failed run, the change and the pass that followed. */
function runs({ command, failed_at: failedAt, edited_at: editedAt, passed_at: passedAt }) {
  const [failed, changed, passed] = [failedAt, editedAt, passedAt].map((time) => time && withSeconds(time));
  const told = say({
    en: ` failed at ${failed}. The change came at ${changed}${passed ? `, and a run passed at ${passed}` : ""}.`,
    zh: ` 于 ${failed} 失败，${changed} 做了改动${passed ? `，${passed} 运行通过` : ""}。`,
  });
  return [t("review.when"), [h("code", shortened(command)), told]];
}
