import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openConnectorStore } from "../../src/connectors/store.ts";
import { openHomeDatabase } from "../../src/goals/kernel/database.ts";
import { sessionFolder } from "../../src/session/ledger/sessions.ts";
import { lastOrder } from "../goals/support.ts";
import { connectClient, hostEngine, setScene, startServe } from "../support/engine.ts";
import { type Fault, startLark } from "../support/lark.ts";
import { fails, type Reply, says } from "../support/model.ts";
import { askedOf, COMMENTS, decides, eventually, pair, TEAM } from "./support.ts";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = [
  "capture",
  "catch-up",
  "processing",
  "decided",
  "replay",
  "effect",
  "reply unsent",
  "reply sent",
  "readback",
] as const;
const HARMS = ["kill", "drop"] as const;

/** Every step meets every harm, on a chat and on a document, in an order that the seed fixes. */
const blows = [
  ...STEPS.flatMap((step) => HARMS.map((harm) => ({ step, harm }))),
  ...(["processing", "decided", "replay"] as const).map((step) => ({ step, harm: "refusal" as const })),
  { step: "processing", harm: "bare promise" } as const,
];
const MISHAPS = { refusal: fails(401), "bare promise": says("Sure, I will.") };
const CALLS = {
  "catch-up": /history|comments/,
  "reply unsent": /^(reply|remark)$/,
  "reply sent": /^(reply|remark)$/,
  readback: /^(get|remarks)$/,
};

test.each(["chat", "comments"] as const)(
  "kills, dropped sockets and failing turns at each step lose no event and double no reply: %s",
  { timeout: 300_000 },
  async (kind) => {
    const lark = await startLark();
    onTestFinished(lark.close);
    let atModel: ((hasDecided: boolean) => Promise<Reply | undefined> | Reply | undefined) | undefined;
    const { home, workspace } = await setScene({
      async script(request) {
        if (!lastOrder(request).includes("It says:")) return says("Done.");
        const mishap = await atModel?.(request.messages.at(-1)?.role === "tool");
        return mishap ?? decides(request, "gate", `work for ${askedOf(request)}`);
      },
    });
    const host = await hostEngine(home);
    let client = connectClient(host.address);
    const { id: goal } = await client.api["goal/create"]({
      objective: "Outlast",
      workspace,
      todos: [{ text: "one", check: "true" }],
    });
    await client.api["goal/grant"]({ goal });
    await client.api["goal/start"]({ goal });
    const { need } = await client.next("need");
    await client.api["gate/resolve"]({ gate: need.id, approve: true });
    await client.next("goal", (event) => event.goal.state === "finished");
    await pair(lark, client);
    const source = kind === "chat" ? TEAM : COMMENTS;
    const { id: connection } = await client.api["connector/attach"]({
      goal,
      source,
      ingress: "async_inbox",
      progress: false,
    });
    client.close();
    await host.stop();

    let serve = await startServe(home);
    client = connectClient(serve.address);
    const asked: string[] = [];
    const stagesAtKills = new Set<string>();
    const database = await openHomeDatabase(home);
    const store = openConnectorStore(database);
    const [plan] = fc.sample(fc.shuffledSubarray(blows, { minLength: blows.length }), { seed: SEED, numRuns: 1 });

    for (const { step, harm } of plan) {
      await eventually(client, async () => (await client.api["connector/list"]({}))[0].state === "listening");
      const text = `<${step}, ${harm}>`;
      const struck = new Promise<void>((resolve) => {
        async function strike() {
          atModel = undefined;
          lark.intercept(undefined);
          if (harm === "kill") await serve.stop("SIGKILL");
          if (harm === "drop") lark.drop();
          resolve();
          return MISHAPS[harm as keyof typeof MISHAPS];
        }
        const fault: Fault = step === "reply sent" ? "lose" : "drop";
        const pattern = CALLS[step as keyof typeof CALLS];
        if (pattern) lark.intercept(({ name }) => (pattern.test(name) ? strike().then(() => fault) : undefined));
        if (step === "processing") atModel = strike;
        if (step === "decided") atModel = (hasDecided) => (hasDecided ? strike() : undefined);
        if (step === "replay") {
          atModel = () => {
            atModel = strike;
            return MISHAPS.refusal;
          };
        }
        if (step === "effect") void client.next("need", ({ need }) => need.gate?.text.includes(text)).then(strike);
        if (step === "catch-up") lark.drop();
        if (step === "capture") void strike();
        void (kind === "chat" ? lark.say(text) : lark.comment(text, { quote: "cent" }));
      });
      asked.push(text);
      await struck;
      if (harm === "kill") {
        stagesAtKills.add(store.events.first("number = ?", asked.length)?.stage ?? "unseen");
        client.close();
        serve = await startServe(home);
        client = connectClient(serve.address);
      }
      await eventually(
        client,
        async () => (await client.api["connector/receipts"]({ connection }))[asked.length - 1]?.stage === "acked",
      );
    }

    const replies = kind === "chat" ? lark.posts().slice(1) : lark.remarks();
    expect(replies.map(({ text }) => text.split("\n")[0])).toEqual(asked.map((text) => `re: ${text}`));
    const { todos, gates } = await client.api["goal/status"]({ goal });
    expect(todos.slice(1).map(({ text }) => text)).toEqual(asked.map((text) => `work for ${text}`));
    expect(gates).toHaveLength(asked.length);
    const [{ name }] = await client.api["session/list"]({});
    const ledger = readFileSync(join(sessionFolder({ workspace, home }, name), "messages.jsonl"), "utf8");
    // The agent is given an event once more for each turn that ended before it had decided.
    const turns = plan.flatMap(({ step, harm }, index) => {
      const isCutShort = (step === "processing" || step === "replay") && harm !== "drop";
      return Array(1 + Number(step === "replay") + Number(isCutShort)).fill(asked[index]);
    });
    expect(ledger.match(/(?<=It says: \\")<.*?>/g)).toEqual(turns);
    expect([...stagesAtKills]).toEqual(expect.arrayContaining(["unseen", "processing", "effected", "replied"]));
    database.close();
  },
);
