import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchFolder } from "./folder.ts";

/** The scripted ACP agent, as an entry of `acpAgents`. `script` holds its steps for each prompt. */
export function scriptedAgent(script: object[][] = [], env: Record<string, string> = {}) {
  const state = scratchFolder({ "script.json": JSON.stringify(script), "heard.jsonl": "" });
  const heard = () =>
    readFileSync(join(state, "heard.jsonl"), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    state,
    entry: {
      command: process.execPath,
      args: [resolve("test/support/acp-agent-program.js")],
      env: { AGENT_STATE: state, ...env },
    },
    methods: () => heard().map(({ method }) => method),
    prompts: () => heard().flatMap(({ params }) => params.prompt?.[0].text ?? []),
  };
}
