import { constants } from "node:os";
import { Failure, type Text, t } from "../../../protocol/index.ts";
import type { Fields, Launch } from "../../../system/index.ts";
import { fieldsOf, parseJson, spawnTree, textOf, within } from "../../../system/index.ts";
import { lineReader } from "./lines.ts";

/** Pi's RPC commands, one JSON line each. Longhaul's plugin implements them for dsh. */
export type Command = { type: "get_state" } | { type: "abort" } | { type: "prompt"; message: string };
export type State = { model?: { id: string }; messageCount: number };

export type RuntimeProcess = {
  /** Gives the answer's data. */
  send(command: Command): Promise<unknown>;
  /** Gives the runtime a moment to save its session, and then leaves no process. */
  close(): Promise<void>;
};

export type ProcessEvent = { type: "settled" } | { type: "warning"; text: Text } | { type: "failed"; error: unknown };

const GRACE_MS = 3000;
const LOG_CHARS = 600;
const DIALOGS = ["select", "confirm", "input", "editor"];
const STACK_FRAME = /^\s+at /;

export function startProcess(name: string, launch: Launch, onEvent: (event: ProcessEvent) => void): RuntimeProcess {
  const awaited = new Map<string, { resolve(data: unknown): void; reject(error: Failure): void }>();
  let log = "";
  let exit: Failure | undefined;

  function onLine(line: string): void {
    const fields = fieldsOf(parseJson(line));
    const { type, id, success, data, error } = fields;
    if (!type && !STACK_FRAME.test(line)) log = `${log} ${line.trim()}`.slice(-LOG_CHARS);
    // An extension can take a prompt for itself, and then no run follows.
    if (type === "agent_settled" || fieldsOf(data).disposition === "handled") onEvent({ type: "settled" });
    if (type === "extension_error") warn(t("runtime.extension_says", { name, words: textOf(error) }));
    if (type === "extension_ui_request") onDialog(fields);
    if (type !== "response") return;
    if (success) awaited.get(textOf(id))?.resolve(data);
    else
      awaited.get(textOf(id))?.reject(new Failure("unavailable", t("runtime.refused", { name, words: textOf(error) })));
  }

  function warn(text: Text): void {
    onEvent({ type: "warning", text });
  }

  function onDialog({ id, method, title, message, notifyType }: Fields): void {
    if (method === "notify" && (notifyType === "warning" || notifyType === "error"))
      warn(t("runtime.extension_says", { name, words: textOf(message) }));
    if (!DIALOGS.includes(textOf(method))) return;
    warn(t("runtime.extension_asks", { name, words: textOf(title) }));
    tree.input.write(`${JSON.stringify({ type: "extension_ui_response", id, cancelled: true })}\n`);
  }

  const tree = spawnTree(launch, lineReader(onLine));
  const ended = tree.exited.then(async (code) => {
    await tree.end();
    exit = new Failure("unavailable", describeExit(name, code, log.trimEnd()));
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

/** The shell that watches over it gives 128 plus the number of the signal that ended it. */
function describeExit(name: string, code: number | null, log: string): Text {
  const [signal] = Object.entries(constants.signals).find(([, number]) => number + 128 === code) ?? [];
  return signal ? t("runtime.killed", { name, signal, log }) : t("runtime.ended", { name, code: String(code), log });
}
