// A credential written into a file.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { file, say } from "./words.js";

export const findings = {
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

export const marks = {};
