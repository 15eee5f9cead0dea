// Runs inside Pi. It gives Pi one model, at Longhaul's proxy, and tools that only ask Longhaul.
import { ANY_ARGUMENTS, MODEL, PROVIDER, proxyToken, readSetup, resultOf } from "../bridge.ts";

type PiTool = {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(callId: string, args: unknown, signal?: AbortSignal): Promise<object>;
};

/** The part of Pi's extension API that is used here. */
type Pi = {
  registerProvider(name: string, provider: object): void;
  registerTool(tool: PiTool): void;
  on(event: "before_agent_start", handler: () => { systemPrompt: string }): void;
};

export default function extend(pi: Pi): void {
  const setup = readSetup();
  const model = {
    id: MODEL,
    name: MODEL,
    reasoning: false,
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: setup.window,
    maxTokens: setup.window,
  };
  pi.registerProvider(PROVIDER, {
    baseUrl: setup.url,
    api: "openai-completions",
    apiKey: proxyToken(),
    models: [model],
  });
  // Its own prompt would say that there are no tools. The proxy adds Longhaul's to this.
  pi.on("before_agent_start", () => ({ systemPrompt: "You are running inside pi, a coding agent harness." }));

  for (const name of setup.tools) {
    pi.registerTool({
      name,
      label: name,
      description: name,
      parameters: ANY_ARGUMENTS,
      async execute(callId, _args, signal) {
        return { content: [{ type: "text", text: await resultOf(setup, callId, signal) }], details: {} };
      },
    });
  }
}
