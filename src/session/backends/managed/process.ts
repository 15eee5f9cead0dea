import { Failure, t } from "../../../protocol/index.ts";
import type { Launch } from "../../../system/index.ts";
import { fieldsOf, parseJson, spawnTree, textOf, within } from "../../../system/index.ts";
import { lineReader } from "./lines.ts";

/** Pi's RPC commands, one JSON line each. Longhaul's plugin implements them for dsh. */
export type Command = { type: "get_state" } | { type: "abort" } | { type: "prompt" | "steer"; message: string };
export type State = { model?: { id: string }; messageCount: number };

export type RuntimeProcess = {
  /** Gives the answer's data. */
  send(command: Command): Promise<unknown>;
  /** Gives the runtime a moment to save its session, and then leaves no process. */
  close(): Promise<void>;
};

export type ProcessEvent = { type: "settled" } | { type: "failed"; error: unknown };

const GRACE_MS = 3000;
const LOG_CHARS = 600;
const STACK_FRAME = /^\s+at /;

export function startProcess(name: string, launch: Launch, onEvent: (event: ProcessEvent) => void): RuntimeProcess {
  const awaited = new Map<string, { resolve(data: unknown): void; reject(error: Failure): void }>();
  let log = "";
  let exit: Failure | undefined;

  function onLine(line: string): void {
    const { type, id, success, data, error } = fieldsOf(parseJson(line));
    if (!type && !STACK_FRAME.test(line)) log = `${log} ${line.trim()}`.slice(-LOG_CHARS);
    if (type === "agent_settled") onEvent({ type: "settled" });
    if (type !== "response") return;
    if (success) awaited.get(textOf(id))?.resolve(data);
    else
      awaited.get(textOf(id))?.reject(new Failure("unavailable", t("runtime.refused", { name, words: textOf(error) })));
  }

  const tree = spawnTree(launch, lineReader(onLine));
  const ended = tree.exited.then(async (code) => {
    await tree.end();
    exit = new Failure("unavailable", t("runtime.ended", { name, code: String(code), log: log.trimEnd() }));
    for (const { reject } of awaited.values()) reject(exit);
    onEvent({ type: "failed", error: exit });
  });

  async function send(command: Command): Promise<unknown> {
    await tree.ready;
    if (exit) throw exit;
    const id = String(awaited.size);
    tree.input.write(`${JSON.stringify({ id, ...command })}\n`);
    return new Promise((resolve, reject) => awaited.set(id, { resolve, reject }));
  }

  return {
    send,
    async close() {
      await within(GRACE_MS, Promise.allSettled([send({ type: "abort" })]));
      await tree.end();
      await ended;
    },
  };
}
