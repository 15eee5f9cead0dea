import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { opencode } from "../../bench/race/peers.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls, type ModelRequest, type Script, says, startModel } from "../support/model.ts";
import { opencodeProgram, qwenCommand } from "./install.ts";

const QWEN_SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "openai" } },
  ui: { enableFollowupSuggestions: false },
};

/** How each real agent is pointed at the scripted model, and what its model calls its tools. The rest is the preset's. */
export const AGENTS = {
  opencode: {
    setUp(home: string, url: string) {
      const { env, files } = opencode.launch({ home, url, resume: false } as never);
      return { command: opencodeProgram(), env, files };
    },
    shell: (command: string) => calls("bash", { command }),
    write: (filePath: string) => calls("write", { filePath, content: "hello\n" }),
    report: (input: object) => calls("longhaul_report", input),
    answer: (input: object) => calls("longhaul_answer_lark", input),
  },
  qwen: {
    setUp: (_home: string, url: string) => ({
      command: qwenCommand()[1],
      env: { OPENAI_API_KEY: "mock", OPENAI_BASE_URL: url, OPENAI_MODEL: "mock" },
      files: { ".qwen/settings.json": JSON.stringify(QWEN_SETTINGS) },
    }),
    shell: (command: string) => calls("run_shell_command", { command }),
    write: (file_path: string) => calls("write_file", { file_path, content: "hello\n" }),
    report: (input: object) => calls("mcp__longhaul__report", input),
    answer: (input: object) => calls("mcp__longhaul__answer_lark", input),
  },
};

export type AgentName = keyof typeof AGENTS;

/** The real agent with a scratch home and a scripted model of its own. The test fails if it asks for any other host. */
export async function realAgent(name: AgentName, script: Script) {
  const requests: ModelRequest[] = [];
  const model = await startModel((request) => {
    // Titles and the like are asked for on the side.
    if ((request.tools?.length ?? 0) < 2) return says("Aside");
    const index = requests.push(request) - 1;
    return typeof script === "function" ? script(request, index) : (script[index] ?? says("Done."));
  });
  onTestFinished(model.close);

  const home = scratchFolder();
  const { command, env, files = {} } = AGENTS[name].setUp(home, model.url);
  writeFiles(home, files);
  const folders = { CONFIG: ".config", CACHE: ".cache", DATA: ".local/share", STATE: ".local/state" };
  const places = Object.entries(folders).map(([kind, path]) => [`XDG_${kind}_HOME`, join(home, path)]);
  const all = { ...env, ...Object.fromEntries(places), ...(await noNetwork()), HOME: home, USERPROFILE: home };
  return { home, requests, acpAgents: { [name]: { command, env: all } } };
}

/** Variables that lead to a proxy which passes nothing on. */
async function noNetwork() {
  const asked: unknown[] = [];
  const proxy = createServer(({ url, socket }) => asked.push(url) && socket.destroy());
  proxy.on("connect", ({ url }, socket) => asked.push(url) && socket.destroy());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    proxy.close();
    expect(asked).toEqual([]);
  });
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const variables = Object.entries({ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" });
  return Object.fromEntries([...variables, ...variables.map(([name, value]) => [name.toLowerCase(), value])]);
}
