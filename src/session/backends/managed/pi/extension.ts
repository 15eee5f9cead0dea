// Runs inside Pi, after the person's extensions. It gives Pi one model, at Longhaul's proxy, and makes every tool wait
// for Longhaul.
import { pathToFileURL } from "node:url";
import type { Bridge, BridgeSetup, Content, Outcome, Ran } from "../bridge.ts";
import {
  ANY_ARGUMENTS,
  contentOf,
  MODEL,
  openBridge,
  outcomeOf,
  PROVIDER,
  proxyToken,
  readSetup,
  UNKNOWN_TOOL,
} from "../bridge.ts";

type Result = { content: Content; isError?: boolean; details?: unknown };

type PiTool = {
  name: string;
  label: string;
  description: string;
  parameters: object;
  outputSchema?: object;
  execute(callId: string, args: unknown, signal?: AbortSignal, ...rest: unknown[]): Promise<Result>;
};

type Registered = { definition: PiTool };
type Context = { signal?: AbortSignal; ui: { notify(text: string, level: "warning"): void } };

type Events = {
  session_start: unknown;
  tool_result: Result & { toolCallId: string };
  tool_execution_end: { toolCallId: string; result: Result; isError: boolean };
};

/** The part of Pi's extension API that is used here. */
type Pi = {
  registerProvider(name: string, provider: object): void;
  registerTool(tool: PiTool): void;
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
};

/** The part of Pi's library that is used here. */
type Library = Record<`create${"Read" | "Write" | "Edit" | "Bash"}ToolDefinition`, MakeTool> & {
  ExtensionRunner: { prototype: { getAllRegisteredTools(): Registered[] } };
};
type MakeTool = (cwd: string, options?: object) => PiTool;

export default async function extend(pi: Pi): Promise<void> {
  const setup = readSetup();
  const bridge = openBridge(setup);
  // It lies beside the script that was started, and shares its classes.
  const library: Library = await import(new URL("index.js", pathToFileURL(process.argv[1] ?? "")).href);
  // Pi tidies the `.pi` folder of the place where it starts, so it comes here only now.
  process.chdir(setup.workspace);
  pi.registerProvider(PROVIDER, providerOf(setup));

  const lent = setup.tools.lent.map((name) => lentTool(name, bridge));
  const own = ownTools(library, setup.workspace, bridge).filter(({ name }) => setup.tools.own.includes(name));
  pi.registerTool(lentTool(UNKNOWN_TOOL, bridge));
  const displaced = gateTools(library, [...own, ...lent], bridge);

  pi.on("session_start", (_event, { ui }) => {
    for (const name of displaced)
      ui.notify(`Its extension's tool "${name}" is not used: the name is taken.`, "warning");
  });
  pi.on("tool_result", async ({ toolCallId, content, isError }, { signal }) =>
    resultOf(await bridge.conclude(toolCallId, outcomeOf(content, isError), signal)),
  );
  pi.on("tool_execution_end", ({ toolCallId, result, isError }) =>
    bridge.dismiss(toolCallId, outcomeOf(result.content, isError)),
  );
}

function providerOf({ url, window, modelName }: BridgeSetup): object {
  const model = {
    id: MODEL,
    name: modelName,
    reasoning: false,
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: window,
    maxTokens: window,
  };
  return { baseUrl: url, api: "openai-completions", apiKey: proxyToken(), models: [model] };
}

/**
 * Adds `ours` to the tools of extensions, and gates those. Pi's hook for that is no use here: it runs for all the calls
 * of a reply before any of them. Gives the names, as they turn up, of the tools that had to make way.
 */
function gateTools({ ExtensionRunner: { prototype } }: Library, ours: PiTool[], bridge: Bridge): Set<string> {
  const displaced = new Set<string>();
  const listAll = prototype.getAllRegisteredTools;
  prototype.getAllRegisteredTools = function () {
    return listAll.call(this).flatMap((registered): Registered[] => {
      const { definition } = registered;
      if (definition.name === UNKNOWN_TOOL)
        return [...ours, definition].map((one) => ({ ...registered, definition: one }));
      if (!ours.some(({ name }) => name === definition.name))
        return [{ ...registered, definition: gated(definition, bridge) }];
      displaced.add(definition.name);
      return [];
    });
  };
  return displaced;
}

function ownTools(library: Library, cwd: string, bridge: Bridge): PiTool[] {
  const { createReadToolDefinition, createWriteToolDefinition, createEditToolDefinition } = library;
  const bashAfter = (ran?: Ran): PiTool =>
    library.createBashToolDefinition(cwd, { operations: ran && replayOf(ran), exposeSessionEnvironment: false });
  const fileTools = [createReadToolDefinition, createEditToolDefinition, createWriteToolDefinition];
  return [...fileTools.map((make) => gated(make(cwd), bridge)), gated(bashAfter(), bridge, bashAfter)];
}

function replayOf({ output, exitCode }: Ran): object {
  return {
    async exec(_command: string, _cwd: string, { onData, timeout }: { onData(data: Buffer): void; timeout?: number }) {
      onData(Buffer.from(output));
      if (exitCode === null) throw new Error(`timeout:${timeout}`);
      return { exitCode };
    },
  };
}

function gated(tool: PiTool, bridge: Bridge, toolAfter = (_ran?: Ran): PiTool => tool): PiTool {
  return {
    ...tool,
    outputSchema: undefined,
    async execute(callId, args, signal, ...rest) {
      // Extensions keep their state in these.
      let details: unknown;
      const outcome = await bridge.perform(callId, args, signal, async (work) => {
        const result = await toolAfter(work.ran).execute(callId, work.args, signal, ...rest);
        // Those of an edit hold lines of the file, unmasked.
        if (tool.name !== "edit") details = result.details;
        return outcomeOf(result.content, result.isError);
      });
      return { ...resultOf(outcome), details };
    },
  };
}

function lentTool(name: string, bridge: Bridge): PiTool {
  return {
    name,
    label: name,
    description: name,
    parameters: ANY_ARGUMENTS,
    execute: async (callId, args, signal) => resultOf(await bridge.perform(callId, args, signal)),
  };
}

function resultOf(outcome: Outcome): Result {
  return { content: contentOf(outcome), isError: outcome.failed };
}
