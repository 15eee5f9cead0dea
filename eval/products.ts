import { globSync } from "node:fs";
import { join } from "node:path";
import { pi as racedPi } from "../bench/race/peers.ts";
import { BIN } from "../bench/support/longhaul.ts";
import { factsOf } from "../src/model/facts.ts";
import type { Message, Model, Trace, Usage } from "../src/protocol/index.ts";
import { readLines, wholeRecords } from "../src/system/jsonl.ts";
import { modelKeyName } from "../src/system/settings.ts";
import type { Task } from "./task.ts";

/** What a product's own records say of a task. `requests` has the tokens of each, and so counts the steps. */
export type Account = { requests: Usage[]; failedCalls: number; neededPerson: number };

export type Product = {
  command(): Promise<string[]>;
  /** `files` are written under its empty home folder. */
  launch(task: Task, model: Model, home: string): { args: string[]; env: object; files: Record<string, object> };
  account(home: string, output: string, status: number | null): Account;
};

const MAX_STEPS = "300";
const NEEDS_PERSON = 3;
const PI_APIS = { chat: "openai-completions", anthropic: "anthropic-messages", responses: "openai-responses" };

const longhaul: Product = {
  command: async () => [process.execPath, BIN],
  launch: ({ prompt, goalCheck }, { name, apiKey, stated, ...profile }, home) => ({
    args: goalCheck
      ? ["goal", "start", prompt, "--check", goalCheck, "--parallel", "3", "--yes"]
      : ["run", "--yes", "--max-steps", MAX_STEPS, prompt],
    env: { LONGHAUL_HOME: join(home, ".longhaul") },
    files: {
      ".longhaul/config.json": { profiles: { eval: profile } },
      ".longhaul/keys.json": apiKey ? { [modelKeyName("eval", profile)]: { key: apiKey } } : {},
    },
  }),
  account(home, _output, status) {
    const ledgers = <Record>(name: string) =>
      globSync(`**/${name}.jsonl`, { cwd: join(home, ".longhaul", "workspaces") }).flatMap((path) => [
        ...wholeRecords(readLines<Record>(join(home, ".longhaul", "workspaces", path))),
      ]);
    const traces = ledgers<Trace>("trace");
    const refused = traces.reduce((sum, trace) => sum + (trace.event === "done" ? trace.refused : 0), 0);
    return {
      requests: traces.flatMap((trace) => (trace.event === "llm_response" ? trace.usage : [])),
      // Pi counts a command that exits with an error, so we do too.
      failedCalls: ledgers<Message>("messages").filter(
        (message) =>
          message.role === "tool" &&
          (message.is_error || (message.detail?.kind === "command" && message.detail.exit_code)),
      ).length,
      neededPerson: Math.max(refused, status === NEEDS_PERSON ? 1 : 0),
    };
  },
};

const pi: Product = {
  command: racedPi.command,
  launch({ prompt, goalCheck }, model) {
    const { window: contextWindow, maxOutput: maxTokens, images, efforts } = factsOf(model);
    const api = model.api ?? "chat";
    const input = images === false ? ["text"] : ["text", "image"];
    const provider = {
      // Anthropic's SDK adds the version itself.
      baseUrl: api === "anthropic" ? model.baseUrl.replace(/\/v1\/?$/, "") : model.baseUrl,
      api: PI_APIS[api],
      apiKey: model.apiKey ?? "none",
      models: [{ id: model.model, contextWindow, maxTokens, input, reasoning: Boolean(efforts?.length) }],
    };
    const effort = model.effort ? ["--thinking", model.effort === "none" ? "off" : model.effort] : [];
    const words = goalCheck ? `${prompt}\n\nIt is done when this passes: ${goalCheck}` : prompt;
    return {
      args: ["--mode", "json", "--model", `eval/${model.model}`, ...effort, words],
      env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
      files: { ".pi/agent/models.json": { providers: { eval: provider } } },
    };
  },
  account(_home, output) {
    const events = output.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
    const usages = events.flatMap(({ type, message, result }) => {
      if (type === "message_end" && message.role === "assistant") return message.usage;
      return (type === "compaction_end" && result?.usage) || [];
    });
    return {
      requests: usages.map(({ input, cacheRead, cacheWrite, output }) => ({
        input: input + cacheRead + cacheWrite,
        cached: cacheRead,
        written: cacheWrite,
        output,
      })),
      failedCalls: events.filter(({ type, isError }) => type === "tool_execution_end" && isError).length,
      // It never asks.
      neededPerson: 0,
    };
  },
};

export const PRODUCTS: Record<string, Product> = { longhaul, pi };
