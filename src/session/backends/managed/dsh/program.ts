import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath, writeJsonFile } from "../../../../system/index.ts";
import { MODEL, PROVIDER, TOKEN_VARIABLE } from "../bridge.ts";
import manifest from "../pinned/dsh/package.json" with { type: "json" };
import { COMPACT_AT, type Program, type Start } from "../program.ts";

import { findAddOns } from "./add-ons.ts";

const PACKAGE = "@deepseek-ai/dsh";
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The plugins of dsh's headless profile that stay off, by why. Its loop, prompt, session store and compaction stay on. */
const OFF = {
  oneShotRun: ["headless-startup", "headless-runner"],
  otherServices: ["session-title-llm", "llm-deepseek", "web-search-deepseek", "tool-web", "session-telemetry-otel"],
  outerLoops: ["goal-round-driver", "tool-goal", "tool-ralph", "tool-workflow", "workflow-worker-thread", "plan-mode"],
  subagents: [
    "tool-subagent",
    "tool-subagent-fork",
    "tool-subagent-control",
    "tool-subagent-list-agents",
    "tool-subagent-report",
  ],
  // A search would read secret files unjudged, and a job would end with the turn. The window shows Longhaul's tasks.
  longhaulsTools: ["tool-pwsh", "tool-jobs", "tool-fs-search", "tool-str-replace-editor", "tool-todo", "tool-skill"],
  processes: [
    "subprocess",
    "sandbox",
    "sandbox-policy",
    "approval",
    "bash-sandbox",
    "pwsh-sandbox",
    "permission",
    "code-runtime",
  ],
  workspaceFiles: ["agent-instructions", "skill-filesystem"],
  // Its file tools work on copies. Longhaul knows what was read in earlier turns too.
  fileGuards: ["fs-sandbox", "fs-observation-policy"],
  doneByLonghaul: ["repeat-tool-reminder", "tool-result-pruner", "spill-policy", "timeout-policy", "llm-retry"],
};

export const dsh: Program = {
  kind: "dsh",
  name: "dsh",
  package: PACKAGE,
  version: manifest.dependencies[PACKAGE],
  script: "lib/bin.js",
  // Without it dsh reaches the module loader through a native addon, which fails in Electron's Node.
  nodeFlags: ["--expose-internals"],
  tools: ["read", "read_image", "write", "edit", "bash"],
  userFolder: () => process.env.DSH_HOME || join(homedir(), ".dsh"),
  findAddOns,
  prepare(start) {
    const { scratch } = start;
    // dsh evaluates tags in a YAML patch. JSON is YAML that has none.
    const patch = join(scratch, "longhaul.yml");
    writeJsonFile(patch, patchFor(start));
    // dsh loads the .env of its current folder, so that is not the workspace.
    const env = { DSH_HOME: scratch, DSH_TELEMETRY_DISABLED: "1" };
    return { args: ["--profile", "headless", "--patch", patch], cwd: scratch, env };
  },
};

function patchFor({ store, proxyUrl, context, ownTools, addOns }: Start): object[] {
  const provider = {
    api: "openai-completions",
    baseURL: proxyUrl,
    apiKeyEnv: TOKEN_VARIABLE,
    streamIdleTimeoutMs: LONGEST_TIMER_MS,
    models: [{ id: MODEL, contextWindow: context.window }],
  };
  const bridge = { id: "longhaul-bridge", name: pathToFileURL(packagePath("dist", "dsh-plugin.js")).href };
  const plugins = addOns
    .flatMap(({ kind, entries }) => (kind === "extensions" ? entries : []))
    .map(({ path, config }, index) => ({ id: `trusted-${index}`, name: pathToFileURL(path).href, config }));
  return [
    { id: "llm-pi-ai", config: { providers: { [PROVIDER]: provider } } },
    { id: "agent-default-model", config: { provider: PROVIDER, model: MODEL } },
    { id: "session-persistence-jsonl", config: { root: store } },
    { id: "tool-bash", disabled: !ownTools.includes("bash"), config: { enableRunInBackground: false } },
    { id: "compaction-basic", config: { thresholdRatio: COMPACT_AT, retainTokens: context.keep } },
    ...Object.values(OFF).flatMap((ids) => ids.map((id) => ({ id, disabled: true }))),
    { insert: [{ id: "fs-local", name: "@deepseek-ai/dsh-fs-local" }, bridge, ...plugins] },
  ];
}
