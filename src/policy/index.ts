// What a call would do and whether it may: effects, rules, the sandbox and secrets.

export { commandEffects } from "./command.ts";
export { parsePowerShell } from "./commands/powershell/parser.ts";
export type { Pipeline, Value } from "./commands/powershell/syntax.ts";
export {
  asks,
  blocks,
  hasCode,
  isRead,
  isReadOnly,
  mostSevere,
  needsOwnApproval,
  READ,
  reasonsOf,
  withTemporary,
  writesPath,
} from "./effects.ts";
export { type Grant, judge } from "./judge.ts";
export { type Allowlist, pinnedTo, routeTo } from "./network/allowlist.ts";
export { openPrivateNetwork, type PrivateNetwork } from "./network/private-network.ts";
export { PUBLIC_REGISTRIES } from "./network/public-registries.ts";
export { describeRefusal } from "./network/refusal.ts";
export { configuredRegistries } from "./network/registries.ts";
export { allowlistAvailable, tryAllowlist } from "./network/support.ts";
export { isSecretFile, pathEffects, rewriteEffects, rootOf, type WorkArea } from "./paths.ts";
export {
  absolutePath,
  forgetRule,
  parseFolder,
  parseRule,
  type Rules,
  savedRules,
  saveRules,
  watchRules,
} from "./rules.ts";
export { findNestedGitFolders } from "./sandbox/git.ts";
export { watchForPlantedFiles } from "./sandbox/planted.ts";
export { type AllowedPath, opensRealTmp, withoutDefaultReads } from "./sandbox/reach.ts";
export { createSandbox, type Sandbox } from "./sandbox/sandbox.ts";
export { createTemporary, type Temporary } from "./sandbox/temporary.ts";
export {
  createSecrets,
  maskAnywhere,
  maskerFor,
  maskStrings,
  type Secrets,
} from "./secrets/secrets.ts";
export { isSystemPath } from "./shared-files.ts";
