import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { saveRules } from "../../src/policy/rules.ts";
import { configSchema } from "../../src/protocol/config.ts";
import { listSessions } from "../../src/session/ledger/sessions.ts";
import { openSession } from "../../src/session/session.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says, startModel } from "../support/model.ts";

test("work runs in the working folder, under the workspace's rules, and the session stays the workspace's", async () => {
  const [workspace, workdir, home] = [scratchFolder(), scratchFolder({ "a.txt": "copy" }), scratchFolder()];
  await saveRules({ workspace, home }, [{ kind: "command", words: ["cp"] }]);
  const model = await startModel([calls("shell", { command: "cp a.txt b.txt" }), says("Done.")]);
  onTestFinished(model.close);
  const session = await openSession({ workspace, workdir, home });

  session.send("Copy it");
  await session.run({
    settings: { config: configSchema.parse({}), model: { name: "t", baseUrl: model.url, model: "m" } },
  });
  await session.close();

  expect([readFileSync(join(workdir, "b.txt"), "utf8"), readdirSync(workspace)]).toEqual(["copy", []]);
  expect([listSessions(workspace, home).length, listSessions(workdir, home).length]).toEqual([1, 0]);
});
