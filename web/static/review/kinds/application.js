// A route without its guard, and an import that the user forbade.

import { h } from "../../core/dom.js";
import { pathLink } from "../../core/links.js";
import { importLine, listed, say } from "./words.js";

export const findings = {
  route_unguarded: {
    title: { en: "A route has no guard.", zh: "路由缺少访问守卫。" },
    describe({ evidence: { routes, file, declared_at: line, guards, neighbours } }) {
      const names = listed(guards);
      const why = neighbours
        ? { en: `All ${neighbours} routes beside it use ${names}.`, zh: `相邻的 ${neighbours} 个路由都使用 ${names}。` }
        : { en: `Before this turn it had ${names}.`, zh: `本轮之前它有 ${names}。` };
      return {
        gist: [h("code", routes[0]), routes.length > 1 && ` +${routes.length - 1}`],
        proof: [
          [say({ en: "Route", zh: "路由" }), [routes.map((name) => h("div", h("code", name))), pathLink(file, line)]],
          [say({ en: "Guard", zh: "守卫" }), say(why)],
        ],
        chinesePrompt: `${file} 中的 ${listed(routes)} 没有访问守卫。${why.zh}请加上守卫，或说明它为什么应当公开。`,
      };
    },
  },
  rule_broken: {
    title: { en: "A forbidden import was added.", zh: "新增了被禁止的导入。" },
    describe({ path, evidence: { rule, imports } }) {
      const [from, to] = [rule.from, rule.to].map((lines) => listed(lines.split("\n")));
      const stated = { en: `${from} must not import ${to}`, zh: `${from} 不得导入 ${to}` };
      return {
        gist: `${from} → ${to}`,
        proof: [
          [say({ en: "New", zh: "新增" }), imports.map(importLine)],
          [say({ en: "Your rule", zh: "你的规则" }), say(stated)],
        ],
        chinesePrompt: `${path} 导入了 ${listed(imports.map((each) => each.to))}，但本项目规定 ${stated.zh}。请移除该导入，改为通过允许使用它的部分。`,
      };
    },
  },
};

export const marks = {};
