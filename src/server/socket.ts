import type { WebSocket } from "ws";
import * as z from "zod";
import type { Engine } from "../engine/index.ts";
import type { ServerFrame } from "../protocol/index.ts";
import { reportOf } from "../protocol/index.ts";

const callSchema = z.object({ id: z.string().min(1).max(100), method: z.string(), input: z.unknown().optional() });

const REMEMBERED_CALLS = 1000;
/** A longer answer is that of a read, which is harmless to run again. */
const REMEMBERED_CHARS = 8000;
/** A client that falls this far behind is dropped. It reconnects and catches up. */
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;
const BAD_FRAME = 1007;

/**
 * Returns the function that serves one client. A call that is sent again, on any socket, gets its first answer and is
 * not run twice.
 */
export function socketServer(engine: Engine): (socket: WebSocket) => void {
  const answers = new Map<string, Promise<string>>();

  async function answerOnce(id: string, run: () => Promise<ServerFrame>): Promise<string> {
    const answer = answers.get(id) ?? run().then((frame) => JSON.stringify(frame));
    answers.set(id, answer);
    const [oldest = ""] = answers.keys();
    if (answers.size > REMEMBERED_CALLS) answers.delete(oldest);
    if ((await answer).length > REMEMBERED_CHARS) answers.delete(id);
    return answer;
  }

  return (socket) => {
    function send(frame: string): void {
      if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
      else socket.send(frame);
    }

    const link = engine.link((event) => send(JSON.stringify({ event } satisfies ServerFrame)));
    socket.on("close", link.close);
    socket.on("error", () => socket.terminate());
    socket.on("message", (data) => {
      const call = parseCall(String(data));
      if (!call) return socket.close(BAD_FRAME, "A frame must be JSON: {id, method, input}.");
      const { id, method, input } = call;
      answerOnce(id, async () => ({ id, ...(await link.call(method, input)) })).then(send, (error: unknown) =>
        send(JSON.stringify({ id, failure: reportOf(error) } satisfies ServerFrame)),
      );
    });
  };
}

function parseCall(text: string): z.infer<typeof callSchema> | undefined {
  try {
    return callSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
