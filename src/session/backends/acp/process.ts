import { type AnyMessage, RequestError, type Stream } from "@agentclientprotocol/sdk";
import { Failure, t } from "../../../protocol/index.ts";
import { childEnvironment, fieldsOf, parseJson, spawnTree, textOf, within } from "../../../system/index.ts";
import { EXITED, throughStarter } from "../../mcp/starter.ts";
import type { Placement } from "../../shell/shell.ts";
import { lineReader } from "../managed/lines.ts";
import type { Agent } from "./agents.ts";
import { quoted } from "./calls.ts";

export type AgentProcess = {
  stream: Stream;
  /** Why a request to the agent failed, with the remedy. */
  explain(error: unknown): unknown;
  /** Gives the agent a moment to save its session, unless it is to end `atOnce`, and then leaves no process. */
  close(atOnce: boolean): Promise<void>;
};

const GRACE_MS = 2000;
const MOST_WORDS_CHARS = 600;
const AUTH_REQUIRED = -32000;
// Agents pass their service's errors on as internal ones, so only the words tell them apart.
const LOGGED_OUT = /\b401\b|unauthori[sz]ed|authenticat|api.?key|not logged in|\blog ?in\b/i;
const OUTAGE = /\b(429|50[0234]|529)\b|rate.?limit|overloaded/i;

/** `onMessage` is a sign of life. `mask` takes secrets out of what the agent says of its faults. */
export async function startAgent(
  agent: Agent,
  { argv, cwd, variables }: Placement,
  { onMessage, mask }: { onMessage(): void; mask(text: string): string },
): Promise<AgentProcess> {
  const { name } = agent;
  let exit: Failure | undefined;
  let incoming: ReadableStreamDefaultController<AnyMessage> | undefined;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      incoming = controller;
    },
    cancel() {
      incoming = undefined;
    },
  });

  function ended({ error, status, log }: Record<string, unknown> = {}): void {
    const words = mask(textOf(error) || textOf(log)).slice(-MOST_WORDS_CHARS);
    const command = [agent.program, ...agent.args].map(quoted).join(" ");
    exit ??= new Failure("bad_config", [
      t("runtime.ended", { name, code: String(status ?? "?"), log: words && ` ${words}` }),
      LOGGED_OUT.test(words) ? agent.howToLogIn : t("acp.try_alone", { command: mask(command) }),
    ]);
    incoming?.close();
    incoming = undefined;
  }

  function onLine(line: string): void {
    const message = fieldsOf(parseJson(line));
    // Anything else is a banner or a log line.
    if (message.jsonrpc !== "2.0") return;
    onMessage();
    if (message.method === EXITED) ended(fieldsOf(message.params));
    else incoming?.enqueue(message as AnyMessage);
  }

  const env = { ...childEnvironment(), ...agent.env, ...variables, PWD: cwd };
  const tree = spawnTree(throughStarter([...argv, agent.program, ...agent.args], cwd, env), lineReader(onLine));
  void tree.gone.then(() => ended());
  await tree.ready;
  tree.input.write("\n");

  function explain(error: unknown): unknown {
    if (!(error instanceof RequestError)) return error instanceof Failure ? error : (exit ?? error);
    const details = textOf(error.data) || textOf(fieldsOf(error.data).details) || textOf(fieldsOf(error.data).message);
    const words = mask([error.message, details].filter(Boolean).join(": ")).slice(0, MOST_WORDS_CHARS);
    if (error.code === AUTH_REQUIRED || LOGGED_OUT.test(words))
      return new Failure("bad_config", [t("acp.logged_out", { name, words }), agent.howToLogIn]);
    return new Failure(OUTAGE.test(words) ? "unavailable" : "bad_config", t("acp.failed", { name, words }));
  }

  return {
    stream: {
      readable,
      writable: new WritableStream({ write: (message) => void tree.input.write(`${JSON.stringify(message)}\n`) }),
    },
    explain,
    async close(atOnce) {
      tree.input.end();
      if (!atOnce) await within(GRACE_MS, tree.exited);
      await tree.end();
    },
  };
}
