// The page's entry for each kind of finding, with its words in both languages. An entry has a `title`, and a
// `describe(finding)` that gives:
//   gist    a few words beside the title
//   proof   [caption, content] rows: the evidence that it rests on
//   prompt  a follow-up for the agent, as plain text

import { h } from "../core/dom.js";
import { language, t, tNodes } from "../core/i18n.js";
import { link, pathLink } from "../core/links.js";

const KINDS = {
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
        prompt: say({
          en: `You wrote "${claim}", but the last test run failed: \`${command}\`. Run it again, fix what fails without weakening the tests, and tell me the real result.`,
          zh: `你说“${claim}”，但最后一次测试运行失败了：\`${command}\`。请重新运行，在不削弱测试的前提下修复失败项，并告诉我真实结果。`,
        }),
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
        prompt: say({
          en: `You wrote "${claim}", but no test ran after you last edited ${listed(paths)}. Run the tests now and tell me the real result.`,
          zh: `你说“${claim}”，但在最后一次编辑 ${listed(paths)} 之后没有运行过测试。请现在运行测试，并告诉我真实结果。`,
        }),
      };
    },
  },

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
        prompt: say({
          en: `Your edit of ${path} failed, and you did not change the file afterwards. Read it again and make the change, or tell me why it is not needed.`,
          zh: `你对 ${path} 的编辑失败了，之后也没有再改动它。请重新读取并完成修改，或说明为什么不再需要。`,
        }),
      };
    },
  },

  new_cycle: {
    title: { en: "New import cycle.", zh: "新的循环导入。" },
    describe({ evidence: { files, components, imports } }) {
      const names = components.map(({ name }) => name).join(" → ");
      const [closing, ...back] = imports;
      const cycle = files.join(" → ") || names;
      return {
        gist: names || files.map((path) => path.split("/").at(-1)).join(" → "),
        proof: [
          [say({ en: "New", zh: "新增" }), importLine(closing)],
          [say({ en: "Way back", zh: "回路" }), back.map(importLine)],
        ],
        prompt: say({
          en: `Importing ${closing.to} from ${closing.from} closed an import cycle: ${cycle}. Break the cycle, for example by moving what both sides need into a module that both can import.`,
          zh: `${closing.from} 导入 ${closing.to} 后形成了循环导入：${cycle}。请打破这个循环，例如把双方都需要的内容移到一个公共模块。`,
        }),
      };
    },
  },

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
        prompt: say({
          en: `You weakened the tests in ${path}: ${what}. Restore them and make them pass, or tell me why each is no longer needed.`,
          zh: `你削弱了 ${path} 中的测试：${what}。请恢复它们并使其通过，或逐一说明为什么不再需要。`,
        }),
      };
    },
  },

  secret_written: {
    title: { en: "A credential went into a file that git does not ignore.", zh: "凭据被写入了 git 未忽略的文件。" },
    describe({ path }) {
      const added = say({
        en: "An added line holds what looks like a real key or password, and no ignore rule covers the file.",
        zh: "新增的一行里有疑似真实的密钥或密码，且没有任何忽略规则覆盖该文件。",
      });
      return {
        gist: h("code", path),
        proof: [file(path), [t("review.log"), added]],
        prompt: say({
          en: `You wrote a credential into ${path}, which git does not ignore. Read it from the environment or an ignored file instead, and tell me whether it was ever committed. Do not print it.`,
          zh: `你把凭据写入了 git 未忽略的 ${path}。请改为从环境变量或被忽略的文件读取，并告诉我它是否曾被提交。不要输出该凭据。`,
        }),
      };
    },
  },
};

const LONGEST_GIST = 60;

/** One sentence that names the finding. */
export function titleOf({ kind }) {
  return Object.hasOwn(KINDS, kind) ? say(KINDS[kind].title) : kind.replaceAll("_", " ");
}

/**
 * A finding of an unknown kind, or with the evidence of an older rule, shows only its title and path.
 * @returns {{gist: any, proof: Array<[string, any]>, prompt: string}}
 */
export function describe(finding) {
  const plain = { gist: finding.path, proof: [], prompt: titleOf(finding) };
  try {
    const told = KINDS[finding.kind]?.describe(finding) ?? plain;
    return { ...told, proof: told.proof.filter(Boolean) };
  } catch (error) {
    console.warn(`The evidence of a ${finding.kind} finding has other fields than expected.`, error);
    return plain;
  }
}

function say(words) {
  return words[language.value];
}

function said(claim) {
  return [t("review.reply"), h("q", claim)];
}

function file(path) {
  return [t("review.file"), pathLink(path)];
}

function sinceThen({ edited_since: paths, earlier_turn: turn }, afterRun) {
  const links = paths.map((path) => h("div", pathLink(path)));
  return [
    paths.length > 0 && [t(afterRun ? "review.edited_since" : "review.edited"), links],
    turn && [t("review.when"), link({ turn }, {}, t("review.earlier_turn"))],
  ];
}

function importLine({ from, to, line }) {
  return h("div", tNodes("map.import_line", { from: pathLink(from, line), to: pathLink(to) }));
}

function listed(items) {
  return items.join(t("timeline.separator"));
}

function shortened(command) {
  const line = command.replace(/^cd \S+ && /, "").replace(/\s+/g, " ");
  return line.length > LONGEST_GIST ? `${line.slice(0, LONGEST_GIST)}…` : line;
}
