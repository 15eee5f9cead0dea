// How much later a window hears a Codex event through Longhaul than a client on Codex's own socket does.
import { join } from "node:path";
import { setUpCodex } from "../../test/runtimes/codex-host.ts";
import { drips, says, startModel } from "../../test/support/model.ts";
import { serve } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median, p95 } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

const WORDS = 1000;
const PAUSES_MS = [20, 2];

using place = newPlace();
const { workspace } = place;
const CODEX_HOME = join(place.home, ".codex");
const text = Array.from({ length: WORDS }, (_, index) => `word${index} `).join("");
await using model = await startModel([says("Hello."), ...PAUSES_MS.map((pause) => drips(text, pause))]);
const codex = setUpCodex(CODEX_HOME, model.url);
await using cleanup = new AsyncDisposableStack();
cleanup.defer(codex.close);
const { api, subscribe } = cleanup.use(await serve(place, { CODEX_HOME }));

const owner = await codex.shared();
const thread = await owner.thread(workspace);
const { id: goal } = await api["goal/create"]({ objective: "Relay", workspace });
const [{ ref }] = await api["attach/discover"]({ goal });
const { id: attachment } = await api["attach/codex"]({ goal, ref });

const relayedAt = new Map<string, number>();
subscribe((event) => event.type === "delta" && relayedAt.set(event.text, performance.now()));
const rows = [];
for (const pause of PAUSES_MS) {
  owner.heard.length = 0;
  relayedAt.clear();
  await owner.say(thread, "Talk");
  while (!relayedAt.has(`word${WORDS - 1} `)) await api["attach/open"]({ attachment });
  const deltas = owner.heard.filter(({ method }) => method === "item/agentMessage/delta");
  const added = deltas.map(({ params, at }) => Number(relayedAt.get(params.delta)) - at);
  rows.push([`every ${pause} ms`, `${added.length}`, ...[median(added), p95(added)].map(figure)]);
}
console.log(table([["A word", "Events", "Added, median ms", "p95"], ...rows]));
