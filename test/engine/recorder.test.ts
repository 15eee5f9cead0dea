import { expect, test } from "vitest";
import { createRecorder } from "../../src/session/backends/attached/recorder.ts";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { openSession } from "../../src/session/session.ts";
import { scratchFolder } from "../support/folder.ts";

test("a host's command that outlasts its turn and Longhaul gets its own result, once and masked", async () => {
  const place = { workspace: scratchFolder(), home: scratchFolder() };
  const call = { id: "c", kind: "call", name: "shell", input: { command: "serve" } } as const;
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const first = await openSession(place);
  const before = createRecorder(first.ledgers.thread, "host");
  before.record("t", call);
  before.end("t", { reason: "completed" });
  await first.close();

  const second = await openSession({ ...place, id: first.id });
  const after = createRecorder(second.ledgers.thread, "host");
  for (const _ of [1, 2]) after.record("t", { ...call, result: { text: `Used ${token}`, failed: false } });
  await second.close();

  expect(second.ledgers.thread.history).toMatchObject([
    { role: "assistant" },
    { role: "tool", is_error: false, content: expect.stringMatching(/^Used \[masked/) },
  ]);
  expect(auditSession(second.folder).faults).toEqual([]);
});
