import type { Scope } from "../agent/ledger/workspaces.ts";
import { forgetRule, parseFolder, parseRule, savedRules, saveRules } from "../agent/policy/rules.ts";
import type { Core } from "./core.ts";
import type { Handlers } from "./handlers.ts";

export function policyHandlers({ home, workspaces }: Pick<Core, "home" | "workspaces">): Handlers<"policy/"> {
  const scopeOf = (workspace: string): Scope => ({ home, workspace: workspaces.get(workspace).path });
  return {
    "policy/rules": ({ workspace }) => savedRules(scopeOf(workspace)),
    async "policy/allow"({ workspace, text, kind }) {
      await saveRules(scopeOf(workspace), [(kind === "folder" ? parseFolder : parseRule)(text, workspace)]);
      return savedRules(scopeOf(workspace));
    },
    async "policy/forget"({ workspace, rule }) {
      await forgetRule(scopeOf(workspace), rule);
      return savedRules(scopeOf(workspace));
    },
  };
}
