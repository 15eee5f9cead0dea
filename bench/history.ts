// How fast the engine opens and searches a long session. Run with Node 24: node bench/history.ts
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startEngine } from "../src/engine/engine.ts";
import { connectSocket } from "../src/protocol/socket-client.ts";
import { serveEngine } from "../src/server/server.ts";
import { writeLongSession } from "../test/support/long-session.ts";
import { median } from "./support/stats.ts";

const ROUNDS = 7;

const scratch = mkdtempSync(join(tmpdir(), "longhaul-bench-"));
const engine = await startEngine(join(scratch, "home"));
if (!engine) throw new Error("The scratch home folder is in use.");
const server = await serveEngine(engine, { port: 0, desktop: false });
const { api, close } = connectSocket(server.address);
const { path: workspace } = await api["workspace/add"]({ path: scratch });

async function timed(call: () => Promise<unknown>) {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  return `${median(times).toFixed(0)} ms (first ${times[0]?.toFixed(0)})`;
}

const results: Record<string, Record<string, string>> = {};
for (const messages of [10_000, 100_000]) {
  const { id: session } = await api["session/create"]({ workspace });
  writeLongSession((await api["ledger/meta"]({ session })).folder, messages);
  const find = (query: string) => () => api["history/find"]({ session, view: "conversation", query });
  const { marks } = await api["history/page"]({ session, around: `m${messages / 2}` });
  results[`${messages} messages`] = {
    open: await timed(() => api["history/open"]({ session })),
    "middle page": await timed(() => api["history/page"]({ session, around: `m${messages / 2}` })),
    "a turn's summary": await timed(() => api["summary/turn"]({ session, done: marks[0]?.id ?? "" })),
    questions: await timed(() => api["history/questions"]({ session })),
    "find, rare": await timed(find("Answer 77:")),
    "find, common": await timed(find("代码")),
    "open for writing": await timed(() => api["session/rename"]({ session, title: "Long" })),
  };
}
console.table(results);

close();
server.close();
await engine.close();
rmSync(scratch, { recursive: true });
