// How fast Lark's events get in, against the fake on loopback.
import type { ClientEvent } from "../../src/protocol/engine-events.ts";
import { APP, startLark } from "../../test/support/lark.ts";
import { startModel } from "../../test/support/model.ts";
import { serve, variablesFor } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median, p95 } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

const EVENTS = 200;
const BURST = 1000;

using place = newPlace();
await using model = await startModel([], { record: false });
const lark = await startLark();
await using cleanup = new AsyncDisposableStack();
cleanup.defer(lark.close);
const { api, subscribe } = cleanup.use(await serve(place, variablesFor(place.home, model.url)));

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
  return [median(times), p95(times), Math.max(...times)].map(figure);
}

const { id: goal } = await api["goal/create"]({ objective: "Listen", workspace: place.workspace });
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

console.log(
  table([
    ["ms", "Median", "p95", "Slowest"],
    ["From a push to the session's inbox on disk", ...spread(arrivals)],
    [`Ack of ${pushes.length} pushes at once`, ...spread(acks.map((ack) => ack?.ms ?? Number.NaN))],
  ]),
);
const inOrder = letters.filter(({ text }, index) => text === `${index}`).length;
console.log(
  `${acks.filter((ack) => ack?.code !== 200).length} acks late; ${letters.length} kept, ${inOrder} in order.`,
);

await api["connector/detach"]({ connection, discard: true });
await api["lark/remove"]({});
