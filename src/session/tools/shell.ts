import * as z from "zod";
import type { Allowlist, WorkArea } from "../../policy/index.ts";
import { asks, commandEffects } from "../../policy/index.ts";
import type { Effect, ShellKind } from "../../protocol/index.ts";
import { adoptLoginPath } from "../../system/index.ts";
import { shellKind } from "../shell/programs.ts";
import { type Shell, sandboxAvailable } from "../shell/shell.ts";
import { argumentsOf, hideBounds, nonEmptyText } from "./input.ts";
import { noteCommand } from "./seen.ts";
import { commandResult } from "./shell-result.ts";
import { defineTool, type Tool } from "./tool.ts";

const MAX_WAIT_MS = 24 * 60 * 60_000;
/** Long enough for a background command to fail at once, or to say that it is ready. */
const FIRST_OUTPUT_MS = 1_000;

type NetworkLimits = { offline?: boolean; allowlist?: Allowlist };

export function shellTools(shell: Shell, limits: NetworkLimits = {}): Tool[] {
  return [commandTool(shell, limits), jobTool(shell)];
}

export async function shellEffects(
  { command, leave_sandbox }: { command: string; leave_sandbox?: boolean },
  shell: ShellKind,
  scope: WorkArea,
): Promise<Effect[]> {
  await adoptLoginPath();
  const hidesProcesses = !leave_sandbox && process.platform === "linux" && (await sandboxAvailable());
  const effects = await commandEffects(command, shell, scope, hidesProcesses);
  return leave_sandbox ? [asks("leaves_sandbox"), ...effects] : effects;
}

function commandTool(shell: Shell, { offline, allowlist }: NetworkLimits): Tool {
  return defineTool({
    name: "shell",
    description:
      "Run a command and return its output. Each call starts in the workspace with fresh state: cd and variables do " +
      "not carry over. There is no input, terminal or editor. Temporary files last as long as the session.",
    input: argumentsOf({
      command: nonEmptyText,
      timeout_ms: hideBounds(z.int().positive().max(MAX_WAIT_MS))
        .optional()
        .describe("For a command that needs over a minute."),
      background: z.boolean().optional().describe("For servers and watchers: return an id and keep it running."),
      leave_sandbox: z.boolean().optional().describe("Only after the sandbox refused it. Asks the user."),
    }),
    effect: (args, context) => shellEffects(args, shellKind(context.config), context),
    async preview({ command, leave_sandbox }, { config, workdir }) {
      const sandboxed = !leave_sandbox && (await sandboxAvailable());
      return { kind: "command", command, shell: shellKind(config), folder: workdir, sandboxed };
    },
    async run({ command, timeout_ms, background, leave_sandbox }, context) {
      const { config, signal, reach } = context;
      const startedAt = Date.now();
      const timeoutMs = background ? FIRST_OUTPUT_MS : (timeout_ms ?? Math.min(config.bashTimeoutMs, MAX_WAIT_MS));
      const confinement = { offline, allowlist, reach, leaveSandbox: leave_sandbox };
      const outcome = await shell.run(command, { config, signal, timeoutMs, background, ...confinement });
      noteCommand(startedAt, context);
      context.onOutcome?.(outcome);
      return commandResult(outcome, command);
    },
  });
}

function jobTool(shell: Shell): Tool {
  return defineTool({
    name: "shell_job",
    description: "Read what a background command has printed since the last read, or stop it (not with kill).",
    input: argumentsOf({
      id: z.string(),
      wait_ms: hideBounds(z.int().min(0).max(MAX_WAIT_MS))
        .optional()
        .describe("First wait up to this long for it to end."),
      stop: z.boolean().optional(),
    }),
    // Stopping only takes back what this session was allowed to start.
    effect: () => ({ class: "read" }),
    async run({ id, wait_ms = 0, stop }, { config, signal }) {
      if (stop) await shell.stopBackground(id);
      const outcome = await shell.readBackground(id, { config, signal, waitMs: wait_ms });
      const result = commandResult(outcome);
      if (outcome.ending === "stopped") return { ...result, failed: false };
      return outcome.ending === 0 && outcome.text ? { ...result, text: `${result.text}\n[Exit code 0.]` } : result;
    },
  });
}
