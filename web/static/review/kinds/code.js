// What a turn left in the code: a reference to something that is gone, an import cycle, or a credential.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { pathLink } from "../../core/links.js";
import { file, importLine, listed, say } from "./words.js";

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
        chinesePrompt: `${closing.from} 导入 ${closing.to} 后形成了循环导入：${cycle}。请打破这个循环，例如把双方都需要的内容移到一个公共模块。`,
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
        chinesePrompt: `你把凭据写入了 git 未忽略的 ${path}。请改为从环境变量或被忽略的文件读取，并告诉我它是否曾被提交。不要输出该凭据。`,
      };
    },
  },
};
