import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { connectClient, hostEngine, startApp } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { writeLongSession } from "../support/long-session.ts";
import { batch, calls, fails, says, thinking } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";

const files = { "a.txt": "Needle in a\n```\n", "b.txt": "hay\n" };
const READ_BOTH = batch(["read_file", { path: "a.txt" }], ["read_file", { path: "b.txt" }]);

test("pages from the end, the start and the middle cover a long session exactly", async () => {
  const { api, session, folder } = await startApp();
  writeLongSession(folder, 2000);
  const ids: string[] = [];
  const ends: string[] = [];
  for (let before: string | undefined, more = true; more; before = ids[0]) {
    const page = await api["history/page"]({ session, before, limit: 333 });
    ids.unshift(...page.messages.map(({ id }) => id));
    ends.unshift(...page.marks.map(({ id }) => id));
    more = page.has_before;
  }
  expect(ids).toEqual(Array.from({ length: 2000 }, (_, index) => `m${index + 1}`));
  expect([ends.length, new Set(ends).size]).toEqual([100, 100]);

  const idsOf = async (paging: object) =>
    (await api["history/page"]({ session, limit: 3, ...paging })).messages.map(({ id }) => id);
  expect(await idsOf({ around: "m777" })).toEqual(["m776", "m777", "m778"]);
  expect(await idsOf({ after: "start" })).toEqual(["m1", "m2", "m3"]);
  expect(await idsOf({ after: "m1999" })).toEqual(["m2000"]);
  expect(await idsOf({ after: "m2000" })).toEqual([]);
  expect(await idsOf({ before: "m1" })).toEqual([]);
  expect(await api["history/questions"]({ session })).toHaveLength(100);
  expect((await api["history/find"]({ session, view: "questions", query: "TASK 42:" })).hits).toEqual([
    { id: "m821", count: 1 },
  ]);
});

test("damaged-log: a page holds each whole record and counts the broken ones", async () => {
  const { api, session, folder } = await startApp();
  writeLongSession(folder, 20);
  const path = join(folder, "messages.jsonl");
  writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replace('"m7"', '"x7"').replaceAll("\n", "\r\n")}`);
  appendFileSync(path, '{"id":"m21","ro');
  const { messages, damaged } = await api["history/open"]({ session });
  expect([messages.length, messages[0]?.id, damaged]).toEqual([19, "m1", 2]);
});

test("find counts what each view shows, as plain text in any case", async () => {
  const escaped = calls("search", String.raw`{"pattern":"\u914d\u7f6e \"x\" c:\\d"}`);
  const script = [thinking("a needle?", READ_BOTH), escaped, says("NEEDLE, needle (a.*)")];
  const { api, turn, session } = await startApp({ script, files });
  await turn(session, "Find the needle");
  const find = async (view: string, query: string) => (await api["history/find"]({ session, view, query })).hits;

  expect((await find("conversation", "needle")).map(({ count }) => count)).toEqual([1, 1, 1, 2]);
  expect(await find("questions", "needle")).toEqual([{ id: "m1", count: 1 }]);
  expect(await find("conversation", "(a.*)")).toEqual([{ id: "m7", count: 1 }]);
  expect(await find("conversation", '配置 "x" C:\\d')).toContainEqual({ id: "m5", count: 1 });
  expect(await find("conversation", "trace_id")).toEqual([]);
  expect(await find("trace", "llm_request")).toHaveLength(3);
  expect(await find("meta", "the needle")).toEqual([{ id: "meta", count: 1 }]);
  expect(await api["session/search"]({ query: "(A.*)" })).toMatchObject([{ message_id: "m7" }]);
  expect(await api["session/search"]({ query: "hay" })).toEqual([]);
});

test("find counts a subagent's calls and results at its dispatch, and not what its row never shows", async () => {
  const dispatch = calls("subagent", { type: "explore", delivery: "joined", task: "Look" });
  const own = [thinking("a needle?", calls("read_file", { path: "needle.txt" })), says("One needle.")];
  const script = byRole([dispatch, says("Done.")], (_, round) => own[round]);
  const { api, turn, session } = await startApp({ script, files: { "needle.txt": "a Needle" } });
  await turn(session, "Find the needle");
  const [{ id: thread, call_id }] = (await api["history/open"]({ session })).live.subagents;
  const [, { tool_calls }] = (await api["history/page"]({ session, thread })).messages;

  expect(await api["history/find"]({ session, view: "conversation", query: "needle" })).toEqual({
    total: 4,
    hits: [
      { id: "m1", count: 1 },
      { id: "m2", count: 2, within: { dispatch: call_id, thread, call: tool_calls[0].id } },
      { id: "m3", count: 1 },
    ],
  });
});

test("each answer leads to the exact request, and a cut says what it left out", async () => {
  const { api, turn, session, model } = await startApp({
    config: { contextCharLimit: 4000 },
    files: Object.fromEntries([0, 1, 2, 3, 4, 5].map((index) => [`${index}.txt`, `${index}`.repeat(1500)])),
    script: [0, 1, 2, 3, 4, 5].map((index) => calls("read_file", { path: `${index}.txt` })),
  });
  await turn(session, "Read them all");
  const { messages, live } = await api["history/open"]({ session });
  const answers = messages.filter(({ role }) => role === "assistant");
  const views = await Promise.all(answers.map(({ id }) => api["ledger/request"]({ session, id })));

  expect(views.map(({ body }) => body)).toEqual(model.bodies);
  expect(views[1]?.parts.filter(({ is_new }) => is_new).map(({ id }) => id)).toEqual(["m2", "m3"]);
  expect(views[1]?.previous).toEqual({ context_id: "c1", kept: 1, dropped: [], frame_changed: false });
  const cut = views.find(({ record }) => record.cut?.cause === "budget");
  expect(cut?.previous?.dropped.map(({ id }) => id)).toContain("m3");
  expect(cut?.parts.some(({ rule }) => rule)).toBe(true);
  expect(live.context).toEqual({ chars: views.at(-1)?.record.approx_chars, budget: 4000 });
  expect((await api["ledger/request"]({ session, id: "m3" })).record.id).toBe("c1");
  await expect(api["ledger/request"]({ session, id: "m1" })).rejects.toMatchObject({ code: "not_found" });
});

test("the context meter shows the budget that a refusal taught, live and after a restart", async () => {
  const tooLong = fails(400, { code: "context_length_exceeded" });
  const script = [says("word ".repeat(4000)), says("Short."), tooLong, says("Taken."), says("Again.")];
  const { api, turn, session, home, stop } = await startApp({ script });
  const budgetIn = async (client) => (await client["history/open"]({ session })).live.context.budget;
  for (const text of ["One", "Two"]) await turn(session, text);
  expect(await budgetIn(api)).toBe(100_000);

  await turn(session, "Three");
  const learned = await budgetIn(api);
  expect(learned).toBeLessThan(20_000);
  await stop();

  const restarted = connectClient((await hostEngine(home)).address);
  expect(await budgetIn(restarted.api)).toBe(learned);
  await restarted.turn(session, "Four");
  const told = restarted.events.flatMap(({ change }) => change?.context?.budget ?? []);
  expect(new Set(told)).toEqual(new Set([learned]));
});

test("every kind of id leads to its record", async () => {
  const { api, turn, session } = await startApp({ script: [READ_BOTH], files });
  await turn(session, "Read");
  const { records } = await api["ledger/page"]({ session, ledger: "messages" });
  const ids = ["m3", "r2", "i1", records[2].turn_id, records[2].tool_call_id];
  const found = await Promise.all(ids.map((id) => api["ledger/record"]({ session, id })));
  expect(found.map(({ record }) => record.id)).toEqual(["m3", "c2", "i1", "e1", "m2"]);
  await expect(api["ledger/record"]({ session, id: "m99" })).rejects.toMatchObject({ code: "not_found" });
});

test("the cost counts each model at its own price", async () => {
  const usage = {
    prompt_tokens: 1_000_000,
    completion_tokens: 100_000,
    prompt_tokens_details: { cached_tokens: 500_000 },
  };
  const { api, turn, next, session, model } = await startApp({ script: () => says("Yes.", { usage }) });
  await turn(session, "one");
  const price = { currency: "USD", input: 1, cached: 1, output: 0 };
  await api["model/save"]({ name: "cheap", profile: { baseUrl: model.url, model: "cheap", price } });
  await turn(session, "two");
  const { change } = await next("live", ({ change }) => change.cost && change.cost.amount > 3.2);
  expect(change.cost?.amount).toBeCloseTo(1.5 + 0.15 + 1.5 + 1);
  expect((await api["history/open"]({ session })).live.usage).toMatchObject({ input: 2e6, cached: 1e6, output: 2e5 });
});

test("a fork from any message passes the audit and goes on by itself", async () => {
  const { api, turn, session, folder, model } = await startApp({ script: [READ_BOTH, says("First answer.")], files });
  await turn(session, "one");
  await turn(session, "two");
  const original = readFileSync(join(folder, "messages.jsonl"), "utf8");

  for (const [message_id, length] of Object.entries({ m1: 1, m2: 4, m3: 4, m5: 5, m6: 6 })) {
    const fork = await api["session/fork"]({ session, message_id });
    expect(fork).toMatchObject({ title: expect.stringMatching(/^one \(\d\)$/), forked_from: { session, message_id } });
    const { messages, marks, live } = await api["history/open"]({ session: fork.id });
    expect([messages.length, live.queued]).toEqual([length, []]);
    expect(marks.at(-1)).toMatchObject({ reason: message_id === "m5" ? "completed" : "stopped" });
    await turn(fork.id, "another way");
    expect(model.requests.at(-1)?.messages).toHaveLength(length + 2);
    expect(auditSession((await api["ledger/meta"]({ session: fork.id })).folder).faults).toEqual([]);
  }
  expect(model.refusals).toEqual([]);
  expect(readFileSync(join(folder, "messages.jsonl"), "utf8")).toBe(original);
});

test("a session is renamed, exported and deleted, and a copy of its folder does not have it", async () => {
  const { api, turn, next, session, folder, workspace } = await startApp({ script: [READ_BOTH], files });
  await turn(session, "Read");
  await api["session/rename"]({ session, title: "a/b: 报告" });
  const { filename, markdown } = await api["session/export"]({ session });
  expect(filename).toBe("a b 报告.md");
  expect(markdown).toMatch(/^# a\/b: 报告\n.*## User\n\nRead\n\n## Assistant.*````text\n.*Needle/s);

  const copy = scratchFolder();
  cpSync(workspace, copy, { recursive: true });
  await api["workspace/add"]({ path: `"${copy}"` });
  expect(await api["session/list"]({})).toMatchObject([{ workspace, title: "a/b: 报告" }]);
  await api["session/delete"]({ session });
  expect(await next("session_removed")).toMatchObject({ session });
  expect(existsSync(folder)).toBe(false);
  expect(await api["session/list"]({})).toEqual([]);
});

test("a session that came with a repository can only be read until it is adopted", async () => {
  const { api, turn, send, session: own, folder, workspace } = await startApp();
  await turn(own, "one");
  cpSync(folder, join(workspace, ".agent/sessions/shipped"), { recursive: true });
  const session = (await api["session/list"]({})).find(({ read_only }) => read_only)?.id ?? "";
  expect((await api["history/open"]({ session })).messages).toHaveLength(2);
  const refusal = { code: "session_foreign" };
  await expect(send(session, "two")).rejects.toMatchObject(refusal);
  await expect(api["session/fork"]({ session, message_id: "m2" })).rejects.toMatchObject(refusal);
  await expect(api["explain/ask"]({ session, question: "Why?" })).rejects.toMatchObject(refusal);

  await api["session/adopt"]({ session });
  await turn(session, "two");
  expect((await api["history/open"]({ session })).messages).toHaveLength(4);
});
