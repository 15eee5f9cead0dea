// What Longhaul adds between a real Pi or dsh and the model.
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import type { SessionEvent } from "../../src/protocol/events.ts";
import type { ManagedKind } from "../../src/protocol/runtimes.ts";
import { createManagedSession, driverOf } from "../../src/session/backends/managed/sessions.ts";
import { openSession } from "../../src/session/session.ts";
import installOnce, { INSTALLED_HOME as home } from "../../test/runtimes/install.ts";
import { calls, says, startModel } from "../../test/support/model.ts";
import { settingsFor } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median, p95 } from "../support/stats.ts";
import { rowsOf, table } from "../support/table.ts";

const STEPS = 200;

/** When each thing happened, in order, by its name. */
let times: Record<string, number[]> = {};
function mark(name: string) {
  times[name] ??= [];
  times[name].push(performance.now());
}

// The scripted model's route starts with /v1, and the proxy's do not.
subscribe("http.server.request.start", (message) => mark(`${(message as { request: IncomingMessage }).request.url}`));
subscribe("http.server.response.finish", (message) =>
  mark(`${(message as { request: IncomingMessage }).request.url} end`),
);

function hear(event: SessionEvent) {
  if (event.type === "delta") mark("delta");
  if (event.type === "trace") mark(event.trace.event);
}

function gaps(from: number[] = [], to: number[] = []) {
  return from.slice(0, STEPS).map((start, index) => to[index] - start);
}

const READS = { builtin: ["read_file", "path"], pi: ["read", "path"], dsh: ["read", "file_path"] };

async function measure(runtime: ManagedKind | undefined) {
  using place = newPlace();
  const { workspace } = place;
  const [tool, field] = READS[runtime ?? "builtin"];
  const read = (path: string) => calls(tool, { [field]: path });
  await using model = await startModel(
    (_request, index) => (index < STEPS ? { ...read(`${index}`), text: "On." } : says("Done.")),
    { record: false },
  );
  const id = runtime && (await createManagedSession(workspace, home, runtime));
  const session = await openSession({ workspace, home, id, driverOf, onEvent: hear });
  const settings = settingsFor(model.url, { maxSteps: STEPS, contextCharLimit: 1_000_000 });
  times = {};
  session.send("go");
  const done = await session.run({ settings });
  await session.close();
  if (done.reason !== "completed" || done.steps !== STEPS) throw new Error(JSON.stringify(done));

  const asked = times["/v1/chat/completions"];
  const answered = model.exchanges.map(({ answeredAt }) => answeredAt);
  const inModel = gaps(asked, answered);
  const inProxy = gaps(times["/chat/completions"], times["/chat/completions end"]).map((ms, at) => ms - inModel[at]);
  return {
    "Text, from the model to the watcher, p95": p95(gaps(answered, times.delta)),
    "A call, from the runtime to its start, p95": p95(gaps(times["/call"], times.tool_call)),
    "A request in the proxy, with recording, p50": median(inProxy),
    "A whole step, p50": median(gaps(answered, asked.slice(1))),
    "From the turn's start to its first request": asked[0] - times.turn_start[0],
  };
}

await installOnce();
await measure(undefined);
const columns: Record<string, number>[] = [await measure(undefined), await measure("pi"), await measure("dsh")];
console.log(table([["ms", "built-in", "Pi", "dsh"], ...rowsOf(columns)]));
