import { resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import type { StdioServer } from "../../protocol/index.ts";
import { type Text, t } from "../../protocol/index.ts";
import type { Launch } from "../../system/index.ts";
import { type ProcessTree, spawnTree } from "../../system/index.ts";
import { createRateCheck, MAX_MESSAGE_BYTES, TOO_LARGE, TOO_MUCH } from "./limits.ts";
import { EXITED, throughStarter } from "./starter.ts";

/** Beside the few that the SDK passes on, a server gets these variables and those in its own entry. */
const PASSED_ON =
  /^((HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|LANG|TMPDIR|PATHEXT|COMSPEC|LONGHAUL_RUNTIME)$/i;

/** Unlike the SDK's own, this ends all that the server started, even if Longhaul is killed. */
export function stdioTransport(server: StdioServer, workspace: string, disconnect: (why: Text) => void): Transport {
  const decoder = new StringDecoder();
  const isTooFast = createRateCheck();
  let tree: ProcessTree | undefined;
  let closed = false;
  let partial = "";

  function receive(chunk: Buffer): void {
    if (closed) return;
    const lines = decoder.write(chunk).split("\n");
    lines[0] = partial + lines[0];
    if (lines[0].length > MAX_MESSAGE_BYTES) {
      disconnect(TOO_LARGE);
      return;
    }
    partial = lines.pop() ?? "";
    for (const line of lines) {
      if (isTooFast()) {
        disconnect(TOO_MUCH);
        return;
      }
      const message = messageIn(line);
      if (message && "method" in message && message.method === EXITED) disconnect(describeExit(message.params));
      else if (message) transport.onmessage?.(message);
    }
  }

  const transport: Transport = {
    async start() {
      tree = spawnTree(launchOf(server, workspace), receive);
      void tree.gone.then(() => disconnect(t("mcp.ended_silently")));
      await tree.ready;
      // The starter waits for this byte, or on Windows the server would begin outside the job object.
      tree.input.write("\n");
    },
    async send(message) {
      tree?.input.write(serializeMessage(message));
    },
    async close() {
      closed = true;
      transport.onclose?.();
      await tree?.end();
    },
  };
  return transport;
}

function describeExit({ error, status, log }: Record<string, unknown> = {}): Text {
  const ending = error ? t("mcp.cannot_start", { words: String(error) }) : t("mcp.exited", { status: String(status) });
  return [ending, String(log ?? "")];
}

/** Undefined for a line that is no message, such as a banner. */
function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line);
  } catch {
    return undefined;
  }
}

function launchOf({ command, args, env, cwd = "." }: StdioServer, workspace: string): Launch {
  const passedOn = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  return throughStarter([command, ...args], resolve(workspace, cwd), {
    ...getDefaultEnvironment(),
    ...passedOn,
    ...env,
  });
}
