import * as z from "zod";
import { type Rule, ruleSchema } from "../policy.ts";
import { takes } from "./method.ts";

const workspace = z.string().min(1);

export const policyMethods = {
  /** A listed workspace's saved rules and added folders, oldest first. */
  "policy/rules": takes({ workspace }).gives<Rule[]>(),
  /** Saves a rule as a person types it: a command's start, an MCP tool or a folder's path. Gives the rules as they now are. */
  "policy/allow": takes({ workspace, text: z.string().max(2000), kind: z.literal("folder").optional() }).gives<
    Rule[]
  >(),
  /** Holds from the next call on, also in a turn that is running. */
  "policy/forget": takes({ workspace, rule: ruleSchema }).gives<Rule[]>(),
};
