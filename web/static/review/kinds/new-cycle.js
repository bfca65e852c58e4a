// A new import cycle.

import { importLine, say } from "./words.js";

export const findings = {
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
};

export const marks = {};
