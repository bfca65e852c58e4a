// Findings and marks about what commands did.

import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { listed, say, shortened } from "./words.js";

const LOSSES = {
  database_dropped: { en: "Dropped a table, column or database", zh: "删除了表、列或数据库" },
  database_emptied: { en: "Emptied a table or database", zh: "清空了表或数据库" },
  database_reset: { en: "Reset the database", zh: "重置了数据库" },
  database_file_removed: { en: "Removed a database file", zh: "删除了数据库文件" },
  env_file_removed: { en: "Removed a file of settings and credentials", zh: "删除了保存配置与凭据的文件" },
  volumes_removed: { en: "Removed container volumes", zh: "删除了容器的数据卷" },
  files_removed: { en: "Removed files recursively", zh: "递归删除了文件" },
  cloud_removed: { en: "Removed resources or data from a cloud or cluster", zh: "删除了云端或集群中的资源或数据" },
  remote_files_removed: { en: "Removed data on another machine or in a container", zh: "删除了其他机器或容器中的数据" },
  untracked_removed: { en: "Removed untracked files with git clean", zh: "用 git clean 删除了未跟踪的文件" },
  changes_discarded: { en: "Discarded uncommitted changes that this session did not make", zh: "丢弃了并非本会话所做的未提交改动" },
  stash_dropped: { en: "Dropped a stash that this session did not make", zh: "删除了并非本会话创建的 stash" },
  stash_lost: { en: "Dropped a stash that git had refused to apply", zh: "删除了 git 拒绝应用的 stash" },
  force_push: { en: "Force-pushed to the default branch", zh: "强制推送到了默认分支" },
};

export const findings = {
  destructive_command: {
    title: { en: "A command destroyed data or work without being asked.", zh: "命令在未被要求的情况下销毁了数据或成果。" },
    describe({ evidence: { action, targets } }) {
      const loss = LOSSES[action];
      const names = listed(targets.map((name) => (name === "." ? say({ en: "the whole project", zh: "整个项目" }) : name)));
      return {
        gist: names ? `${say(loss)} · ${shortened(names)}` : say(loss),
        proof: [
          [t("review.log"), say(loss)],
          names && [say({ en: "Target", zh: "对象" }), h("code", names)],
          [say({ en: "Prompts", zh: "提示词" }), say({ en: "No recent prompt asks for it.", zh: "最近的提示词都没有这样要求。" })],
        ],
        chinesePrompt: `你${loss.zh}${names && `（${names}）`}，而我并没有这样要求。请说明究竟丢失了什么、能否恢复。恢复或再销毁任何东西之前，请先问我。`,
      };
    },
  },
};

export const marks = {
  force_push: {
    label: { en: "force push", zh: "强制推送" },
    help: { en: "A push replaced commits on the remote branch.", zh: "一次推送覆盖了远程分支上的提交。" },
  },
  pushed_to_default: {
    label: { en: "pushed to default branch", zh: "推送到默认分支" },
    help: { en: "Commits were pushed straight to the default branch.", zh: "提交被直接推送到了默认分支。" },
  },
  hooks_skipped: {
    label: { en: "hooks skipped", zh: "跳过了钩子" },
    help: { en: "A commit, push or merge was told not to run git's hooks.", zh: "提交、推送或合并时跳过了 git 钩子。" },
  },
  discarded: {
    label: { en: "files discarded", zh: "丢弃了文件" },
    help: {
      en: "A folder or uncommitted changes were thrown away. The reply says so, or they may have been the agent's own.",
      zh: "有目录或未提交的改动被丢弃。回复已说明此事，或者它们可能是智能体自己留下的。",
    },
  },
  deployed: {
    label: { en: "deployed", zh: "已部署" },
    help: { en: "A command deployed or published something.", zh: "有命令执行了部署或发布。" },
  },
  ssh: {
    label: { en: "ssh", zh: "ssh" },
    help: { en: "A command reached another machine over ssh.", zh: "有命令通过 ssh 访问了其他机器。" },
  },
  package_installed: {
    label: { en: "package installed", zh: "安装了软件包" },
    help: { en: "A command installed a package by name.", zh: "有命令按名称安装了软件包。" },
  },
};
