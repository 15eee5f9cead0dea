// How fast Lark's events get in, against the fake on loopback. Run with Node 24 after a build: node bench/lark.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { ClientEvent } from "../src/protocol/engine-events.ts";
import { connectSocket } from "../src/protocol/socket-client.ts";
import { APP, startLark } from "../test/support/lark.ts";
import { startModel } from "../test/support/model.ts";
import { median } from "./support/stats.ts";

const EVENTS = 200;
const BURST = 1000;

const scratch = mkdtempSync(join(tmpdir(), "longhaul-bench-"));
const workspace = join(scratch, "work");
mkdirSync(workspace);
const [lark, model] = await Promise.all([startLark(), startModel([], { record: false })]);
const profile = { LONGHAUL_BASE_URL: model.url, LONGHAUL_MODEL: "m", LONGHAUL_API_KEY: "none" };
const env = { ...process.env, ...profile, LONGHAUL_HOME: join(scratch, "home") };
const engine = spawn(process.execPath, ["bin/longhaul.js", "serve", "--no-open"], { env });
const [address] = await once(createInterface({ input: engine.stdout }), "line");
const { api, subscribe, close } = connectSocket(address);

function next(fits: (event: ClientEvent) => unknown) {
  return new Promise<number>((resolve) => {
    const unsubscribe = subscribe((event) => {
      if (!fits(event)) return;
      unsubscribe();
      resolve(performance.now());
    });
  });
}

function spread(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const p95 = sorted[Math.ceil(sorted.length * 0.95) - 1];
  return { median: median(times).toFixed(1), p95: p95?.toFixed(1), most: sorted.at(-1)?.toFixed(1) };
}

const { id: goal } = await api["goal/create"]({ objective: "Listen", workspace });
await api["goal/session"]({ goal });
await api["lark/add"]({ app: APP.id, secret: APP.secret, domain: lark.url });
const { code } = await api["lark/pair"]({});
await lark.until(() => lark.stats.pings.length);
await lark.say(code);
const listening = next((event) => event.type === "connector" && event.connection.state === "listening");
const { id: connection } = await api["connector/attach"]({ goal, source: { kind: "chat", chat: "oc_team" } });
await listening;

const arrivals: number[] = [];
for (let number = 1; number <= EVENTS; number++) {
  const queued = next((event) => event.type === "live" && event.change.queued?.length);
  const sentAt = performance.now();
  await lark.say(`Message ${number}`);
  arrivals.push((await queued) - sentAt);
  await lark.until(() => lark.count("get") >= number);
}

await api["connector/configure"]({ connection, ingress: "async_inbox" });
const ids = Array.from({ length: BURST }, (_, number) => lark.write(`${number}`));
const pushes = ids.flatMap((id, index) => (index % 4 ? [id] : [id, id]));
const acks = await Promise.all(pushes.map((id) => lark.announce(id, { retries: 0 })));
const letters = await api["connector/letters"]({ connection, which: "pending", limit: 10_000 });

console.table({
  "push to the session's inbox on disk, ms": spread(arrivals),
  [`ack of ${pushes.length} pushes at once, ms`]: spread(acks.map((ack) => ack?.ms ?? Number.NaN)),
});
const inOrder = letters.filter(({ text }, index) => text === `${index}`).length;
console.log(
  `${acks.filter((ack) => ack?.code !== 200).length} acks late; ${letters.length} kept, ${inOrder} in order.`,
);

await api["connector/detach"]({ connection, discard: true });
await api["lark/remove"]({});
close();
engine.kill();
await Promise.all([once(engine, "close"), lark.close(), model.close()]);
rmSync(scratch, { recursive: true });
