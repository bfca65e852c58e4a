// A turn's commits and pull request, and files of worktrees.

export default {
  en: {
    "commits.count": { one: "{count} commit", other: "{count} commits" },
    "commits.earlier": { one: "{count} earlier commit", other: "{count} earlier commits" },
    "commits.opened": "pull request",
    "commits.pull_request": "Pull request #{number}",
    "commits.tied_by.log": "Committed",
    "commits.tied_by.lines": "In commit",
    "commits.help.log": "The log shows this turn making the commit.",
    "commits.help.lines": "This commit holds lines that the turn wrote.",
    "commits.only_in_worktree": "This file exists only in the worktree {folder}.",
  },
  zh: {
    "commits.count": "{count} 个提交",
    "commits.earlier": "更早的 {count} 个提交",
    "commits.opened": "拉取请求",
    "commits.pull_request": "拉取请求 #{number}",
    "commits.tied_by.log": "已提交",
    "commits.tied_by.lines": "收入提交",
    "commits.help.log": "日志显示这一轮做了此提交。",
    "commits.help.lines": "此提交包含这一轮写下的代码行。",
    "commits.only_in_worktree": "此文件只存在于工作树 {folder} 中。",
  },
};
