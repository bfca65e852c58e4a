// What a turn or branch does to the application, and the rules about imports.

export default {
  en: {
    "application.rules.title": "Import rules",
    "application.rules.help":
      "Imports that are forbidden in {project}, as .gitignore patterns. A later turn that adds one gets a finding. Those already there are only shown on the map.",
    "application.rules.from": "Files in",
    "application.rules.to": "must not import",
    "application.rules.add": "Add rule",
    "application.rules.remove": "Remove",
    "application.rules.forbid": "Forbid this",
    "application.rules.allow": "Allow again",
    "application.rules.forbidden": "Breaks a rule",
    "application.rules.added": "Rule added. A turn that adds such an import will get a finding.",
    "application.rules.removed": "Rule removed.",
    "application.rules.unmatched": "{pattern} matches no file.",
    "application.rules.breaches": { one: "1 import breaks it today", other: "{count} imports break it today" },
  },
  zh: {
    "application.rules.title": "导入规则",
    "application.rules.help": "{project} 中被禁止的导入，使用 .gitignore 模式。之后新增此类导入的轮次会得到一条发现；已有的只在架构图上标出。",
    "application.rules.from": "这些文件",
    "application.rules.to": "不得导入",
    "application.rules.add": "添加规则",
    "application.rules.remove": "移除",
    "application.rules.forbid": "禁止此依赖",
    "application.rules.allow": "重新允许",
    "application.rules.forbidden": "违反规则",
    "application.rules.added": "已添加规则。新增此类导入的轮次会得到一条发现。",
    "application.rules.removed": "已移除规则。",
    "application.rules.unmatched": "{pattern} 没有匹配任何文件。",
    "application.rules.breaches": "目前有 {count} 处导入违反此规则",
  },
};
