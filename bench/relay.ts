// How much later a window hears a Codex event through Longhaul than a client on Codex's own socket does.
// Run with Node 24, after a build: node bench/relay.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { connectSocket } from "../src/protocol/socket-client.ts";
import { setUpCodex } from "../test/runtimes/codex-host.ts";
import { drips, says, startModel } from "../test/support/model.ts";
import { median } from "./support/stats.ts";
import { figure, table } from "./support/table.ts";

const WORDS = 1000;
const PAUSES_MS = [20, 2];

const folder = mkdtempSync(join(tmpdir(), "longhaul-relay-"));
const workspace = mkdtempSync(join(folder, "workspace-"));
const text = Array.from({ length: WORDS }, (_, index) => `word${index} `).join("");
const model = await startModel([says("Hello."), ...PAUSES_MS.map((pause) => drips(text, pause))]);
const codex = setUpCodex(join(folder, "codex"), model.url);
const env = { ...process.env, LONGHAUL_HOME: join(folder, "home"), CODEX_HOME: join(folder, "codex") };
const bin = join(import.meta.dirname, "../bin/longhaul.js");
const engine = spawn(process.execPath, [bin, "serve", "--no-open"], { env, stdio: ["ignore", "pipe", "ignore"] });

try {
  const [address] = await once(createInterface({ input: engine.stdout }), "line");
  const { api, subscribe, close } = connectSocket(address);
  const owner = await codex.shared();
  const thread = await owner.thread(workspace);
  const { id: goal } = await api["goal/create"]({ objective: "Relay", workspace });
  const [{ ref }] = await api["attach/discover"]({ goal });
  const { id: attachment } = await api["attach/codex"]({ goal, ref });

  const relayedAt = new Map<string, number>();
  subscribe((event) => event.type === "attached_delta" && relayedAt.set(event.text, performance.now()));
  const rows = [];
  for (const pause of PAUSES_MS) {
    owner.heard.length = 0;
    relayedAt.clear();
    await owner.say(thread, "Talk");
    while (!relayedAt.has(`word${WORDS - 1} `)) await api["attach/open"]({ attachment });
    const deltas = owner.heard.filter(({ method }) => method === "item/agentMessage/delta");
    const added = deltas.map(({ params, at }) => Number(relayedAt.get(params.delta)) - at).sort((a, b) => a - b);
    const share = (part: number) => added[Math.ceil(added.length * part) - 1];
    rows.push([`every ${pause} ms`, `${added.length}`, ...[median(added), share(0.95), share(0.99)].map(figure)]);
  }
  close();
  console.log(table([["A word", "Events", "Added, median ms", "p95", "p99"], ...rows]));
  console.log(`Load: ${figure(loadavg()[0])}`);
} finally {
  engine.kill();
  await Promise.all([once(engine, "close"), codex.close(), model.close()]);
  rmSync(folder, { recursive: true, force: true });
}
