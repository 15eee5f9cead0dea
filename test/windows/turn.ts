import assert from "node:assert/strict";
import { test } from "node:test";
import { applyUndo } from "../../src/agent/checkpoints/undo.ts";
import { auditSession, sentRequests } from "../../src/agent/ledger/audit.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { picture } from "../undo/support.ts";

test("a whole turn writes a file and runs an approved command, passes the audit, and is undone", async () => {
  const script = [
    calls("write_file", { path: "src\\新.txt", content: "你好" }),
    calls("shell", { command: "Copy-Item src\\新.txt a.txt; Get-Content -Encoding utf8 a.txt", timeout_ms: 300_000 }),
    says("Done."),
  ];
  const app = await startSession(script, { files: { "a.txt": "old" }, approve: () => ({ allow: true }) });
  const before = picture(app.workspace);
  assert.equal((await app.turn("Go")).reason, "completed");
  assert.match(app.model.requests[2].messages.at(-1).content, /^你好\r\n/);
  assert.equal(app.read("a.txt"), "你好");

  const { folder, id } = app.session;
  assert.deepEqual(auditSession(folder).faults, []);
  assert.deepEqual(
    sentRequests(folder).map((request) => request.body()?.toString()),
    app.model.bodies,
  );
  assert.deepEqual((await applyUndo({ workspace: app.workspace, home: app.home, sessionId: id })).conflicts, []);
  assert.deepEqual(picture(app.workspace), before);
});
