import { forgetRule, parseFolder, parseRule, savedRules, saveRules } from "../policy/index.ts";
import type { Scope } from "../system/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

export function policyHandlers({ home, workspaces }: Pick<Sessions, "home" | "workspaces">): Handlers<"policy/"> {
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
