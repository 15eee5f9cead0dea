// Runs inside dsh, as part of the plugin.
import type { Bridge, BridgeSetup, Content, Outcome, Ran } from "../bridge.ts";
import { ANY_ARGUMENTS, contentOf, openBridge, outcomeOf, UNKNOWN_TOOL } from "../bridge.ts";

type Call = { callId: string; name: string; arguments: unknown; signal: AbortSignal };
type Result = { content: Content; isError: boolean };
type Decision = { kind: "accept" | "block"; content?: Content; feedback?: Content; additionalContexts?: unknown };

type DshTool = {
  name: string;
  description: string;
  parameters: object;
  execute(args: unknown, call: Call): Promise<unknown>;
  isConcurrencySafe?(): boolean;
  output: { schema: object; render(args: unknown, value: unknown): Content };
};

type Hooks = {
  "tools/post-execute"(call: Call, result: Result, next: () => Promise<Decision>): Promise<Decision>;
  "tools/result"(call: Call, result: Result): void;
};

/** The tools and hooks of all of dsh, or of one agent, whose tools hide those of the same name. */
export type Scope = {
  tools: {
    register(tool: DshTool): void;
    get(name: string): DshTool | undefined;
    schemas(): { name: string }[];
    guard(check: (call: Call) => string | undefined): void;
  };
  on<Name extends keyof Hooks>(name: Name, hook: Hooks[Name], first?: boolean): void;
};

/** By the signal of the call that is wording them. */
const commands = new WeakMap<AbortSignal, Ran>();

/** Takes the place of the service that runs commands. Longhaul has run each by the time that it is asked. */
export const SHELL = {
  resolve: (request: object): object => request,
  async run({ signal, timeoutMs = 0 }: { signal: AbortSignal; timeoutMs?: number }): Promise<object> {
    const ran = commands.get(signal);
    if (!ran) throw new Error("Only the bash tool can run a command here.");
    const { output, exitCode } = ran;
    const [stdout, stderr] = [output, ""].map((text) => ({ text, truncated: false }));
    const timedOut = exitCode === null;
    return { exitCode, signal: timedOut ? "SIGKILL" : null, timedOut, aborted: false, timeoutMs, stdout, stderr };
  },
};

/** Gives the agent Longhaul's tools, and in place of each of dsh's and its plugins' one that waits for Longhaul. */
export function gateTools(all: Scope, agent: Scope, setup: BridgeSetup): void {
  const bridge = openBridge(setup);
  const gatedNames = new Set<string>();

  function gate(name: string, tool?: DshTool): void {
    if (gatedNames.has(name)) return;
    gatedNames.add(name);
    agent.tools.register(gated(name, bridge, tool));
  }

  for (const name of [...setup.tools.lent, UNKNOWN_TOOL]) gate(name);
  for (const { name } of all.tools.schemas()) gate(name, all.tools.get(name));
  all.tools.guard(({ name }) =>
    gatedNames.has(name) ? undefined : "This tool came too late for Longhaul to gate it.",
  );

  async function conclude(call: Call, result: Result, next: () => Promise<Decision>): Promise<Decision> {
    const { kind, feedback, content = feedback ?? result.content, additionalContexts } = await next();
    const outcome = outcomeOf(content, result.isError || kind === "block");
    const recorded = contentOf(await bridge.conclude(call.callId, outcome, call.signal));
    return kind === "block"
      ? { kind, feedback: recorded, additionalContexts }
      : { kind, content: recorded, additionalContexts };
  }
  all.on("tools/post-execute", conclude, true);
  all.on(
    "tools/result",
    ({ callId }, { content, isError }) => void bridge.dismiss(callId, outcomeOf(content, isError)),
  );
}

/** Without `tool`, it is one of Longhaul's, which decides for itself what may run at once. */
function gated(name: string, bridge: Bridge, tool?: DshTool): DshTool {
  return {
    name,
    description: tool?.description ?? name,
    parameters: tool?.parameters ?? ANY_ARGUMENTS,
    isConcurrencySafe: tool ? tool.isConcurrencySafe : () => true,
    async execute(given, call) {
      const { text, failed } = await bridge.perform(
        call.callId,
        given,
        call.signal,
        tool &&
          (async ({ args, ran }): Promise<Outcome> => {
            if (ran) commands.set(call.signal, ran);
            return outcomeOf(tool.output.render(args, await tool.execute(args, call)));
          }),
      );
      if (failed) throw new Error(text);
      return text;
    },
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text: String(text) }] },
  };
}
