import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { startApp } from "../support/engine.ts";
import { batch, says, stalls } from "../support/model.ts";

test("the pane reads but cannot write, keeps its own ledger, and shows three real sources at most", async () => {
  const files = { "a.txt": "a", "b.txt": "b", "c.txt": "c", ".env": "TOKEN=canary-7f3a" };
  const reads = Object.keys(files).map((path): [string, object] => ["read_file", { path }]);
  const script = [
    says("A daemon runs in the background."),
    batch(...reads, ["write_file", { path: "x.txt", content: "x" }]),
    says("A helper process.\nSource: made-up.txt\nSource: m2\nSources: `a.txt`, b.txt, c.txt"),
  ];
  const { api, turn, next, session, model, workspace, folder } = await startApp({ script, files });
  await turn(session, "What is it?");
  await api["explain/ask"]({ session, selection: "daemon" });
  const { explanation } = await next("explanation", ({ explanation }) => explanation.state !== "running");

  expect(explanation).toMatchObject({ answer: "A helper process.", sources: ["m2", "a.txt", "b.txt"] });
  expect(await api["explain/list"]({ session })).toEqual([explanation]);
  expect(model.bodies[1]).toContain("runs in the background");
  expect(model.bodies.join()).not.toContain("canary-7f3a");
  expect(existsSync(join(workspace, "x.txt"))).toBe(false);
  expect((await api["history/open"]({ session })).messages).toHaveLength(2);
  const request = await api["ledger/request"]({ session, thread: "explain", id: explanation.answer_id });
  expect(request.body).toBe(model.bodies[2]);
  expect(auditSession(folder)).toMatchObject({ requests: 3, faults: [] });
});

test.each([
  ["字".repeat(200), "字".repeat(200), 1],
  ["字".repeat(201), `${"字".repeat(199)}…`, 2],
  ["word ".repeat(121), `${"word ".repeat(119).trim()}…`, 2],
])("an answer over the limit is sent back once, and then cut (%#)", async (reply, answer, requests) => {
  const { api, next, session, model } = await startApp({ script: () => says(reply) });
  await api["explain/ask"]({ session, question: "Why?" });
  const { explanation } = await next("explanation", ({ explanation }) => explanation.state !== "running");
  expect([explanation.answer, model.requests.length]).toEqual([answer, requests]);
});

test("stopping the pane leaves the session's turn running", async () => {
  const { api, send, session, model } = await startApp({ script: () => stalls("…") });
  await send(session, "Work");
  await api["explain/ask"]({ session, question: "Why?" });
  await model.received(2);
  await expect(api["explain/ask"]({ session, question: "And?" })).rejects.toMatchObject({ code: "session_busy" });
  await api["explain/stop"]({ session });
  expect(await api["explain/list"]({ session })).toMatchObject([{ state: "stopped" }]);
  expect(await api["session/list"]({})).toMatchObject([{ status: "running" }]);
});
