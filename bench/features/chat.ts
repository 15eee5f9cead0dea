// `longhaul chat` on a real pseudo-terminal: its start against Pi's and opencode's, and its echo while a reply streams.
import { setTimeout as sleep } from "node:timers/promises";
import { createSession, sessionFolder } from "../../src/session/ledger/sessions.ts";
import { writeLongSession } from "../../test/support/long-session.ts";
import { drips, startModel } from "../../test/support/model.ts";
import { openTerminal } from "../../test/support/terminal.ts";
import { type Contestant, longhaul } from "../race/contestant.ts";
import { PEERS } from "../race/peers.ts";
import { prepare } from "../race/turn.ts";
import { restartOffline } from "../support/offline.ts";
import { newPlace, type Place } from "../support/place.ts";
import { median, p95 } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 7);
const MESSAGES = 10_000;
const KEYS = 200;
const TARGETS = { start: 0.5, echoMs: 30 };
const KEY_AGAIN_MS = 5;
/** What starts each one's own terminal interface. */
const ARGS: Record<string, string[]> = { longhaul: ["chat"], pi: ["--model", "mock/mock"], opencode: ["--pure"] };
const SECTION = `## A heading

Some **bold** words and \`code\`, 还有一些中文, in a paragraph that is long enough to wrap at the edge of the terminal.

${"- An item of a list\n".repeat(5)}
\`\`\`ts
${"const value = compute(input, options);\n".repeat(15)}\`\`\`

`;

async function start(who: Contestant, place: Place, url: string, extra: string[] = []) {
  const command = [...(await who.command()), ...ARGS[who.name], ...extra];
  const { env } = prepare(who, place, url, false);
  const startedAt = performance.now();
  return { startedAt, terminal: openTerminal(command, { cwd: place.workspace, env, columns: 120, rows: 40 }) };
}

/** Until the program itself shows a key. The terminal's own echo ends once the program asks for pastes to be marked. */
async function timeStart(who: Contestant, place: Place, url: string) {
  const { startedAt, terminal } = await start(who, place, url);
  await using _ = terminal;
  // A program may drop the keys that come before it is ready.
  const typing = setInterval(() => terminal.emulator.modes.bracketedPasteMode && terminal.type("§"), KEY_AGAIN_MS);
  await terminal.shows("§").finally(() => clearInterval(typing));
  return performance.now() - startedAt;
}

async function raceStarts(field: Contestant[]) {
  await using model = await startModel();
  using places = new DisposableStack();
  const runs = field.map((who) => ({ who, place: places.use(newPlace()), times: [] as number[] }));
  // The first round is not counted: it fills each one's caches.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { who, place, times } of runs) times.push(await timeStart(who, place, model.url));
  }
  return runs.map(({ times }) => median(times.slice(1)));
}

async function timeEchoes() {
  using place = newPlace();
  await using model = await startModel([drips(`${SECTION.repeat(200)}The end.`, 2)], { record: false });
  writeLongSession(sessionFolder(place, await createSession(place.workspace, place.home)), MESSAGES);
  await using terminal = (await start(longhaul, place, model.url, ["--continue", "Go on."])).terminal;
  await terminal.shows("A heading");
  const times = [];
  for (let index = 0; index < KEYS; index++) {
    // No other text has these letters.
    const key = String.fromCodePoint(0x3400 + index);
    const { promise, resolve } = Promise.withResolvers<number>();
    const listener = terminal.child.onData((data) => data.includes(key) && resolve(performance.now()));
    const typedAt = performance.now();
    terminal.type(key);
    times.push((await promise) - typedAt);
    listener.dispose();
    await sleep(25);
  }
  if (model.exchanges.length > 0) throw new Error("The reply ended before the last key.");
  return times;
}

const field = [longhaul, ...PEERS.filter(({ name }) => name in ARGS)];
// Installing needs the network, so it comes first.
for (const who of field) await who.command();
restartOffline();

const [ours, ...peers] = await raceStarts(field);
const ratio = ours / Math.min(...peers);
const echoes = await timeEchoes();
console.log(
  table([
    ["Median", ...field.map(({ name }) => name), "To the best peer", `Target ${TARGETS.start}`],
    ["Ready for typing, ms", ...[ours, ...peers, ratio].map(figure), verdict(ratio, TARGETS.start)],
  ]),
);
console.log(
  `\n${table([
    [
      `${KEYS} keys, streaming into ${figure(MESSAGES)} messages`,
      "p50",
      "p95",
      "Slowest",
      `p95 within ${TARGETS.echoMs}`,
    ],
    [
      "Echo, ms",
      ...[median(echoes), p95(echoes), Math.max(...echoes)].map(figure),
      verdict(p95(echoes), TARGETS.echoMs),
    ],
  ])}`,
);
