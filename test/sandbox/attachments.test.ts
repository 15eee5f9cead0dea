import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveFilePiece } from "../../src/engine/attach-file.ts";
import { removeSession } from "../../src/session/ledger/remove.ts";
import { attachmentsFolder } from "../../src/system/index.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

test("a session's commands read its attached files unasked, but change none and see no other session's", async () => {
  const paths = { own: "", other: "" };
  const shell = (command) => calls("shell", { command });
  const script = () => [
    ...[shell("node -v"), says("Ready.")],
    shell(`cat ${paths.own}`),
    shell(`node -e "fs.writeFileSync('${paths.own}', 'changed')"`),
    shell(`node -p "fs.readFileSync('${paths.other}', 'utf8')"`),
    calls("search", { pattern: "canary", path: join(app.home, "attachments") }),
    shell(`cat ${app.home}/attachments/*/*/*`),
  ];
  const app = await startSession((_, index) => script()[index] ?? says("Done."), {
    approve: (request) => ({ allow: JSON.stringify(request).includes("node -") }),
  });
  await app.turn("start");
  const attach = (session, text) =>
    saveFilePiece(attachmentsFolder(app.home, session), {
      id: "a".repeat(32),
      name: "../a.txt",
      offset: 0,
      data: btoa(text),
    });
  Object.assign(paths, { own: await attach(app.session.id, "given"), other: await attach("other", "canary") });
  await app.turn("go");

  const results = app.results().map(({ content }) => content);
  expect(results[1]).toContain("given");
  expect(readFileSync(paths.own, "utf8")).toBe("given");
  expect(results.join()).not.toContain("canary");
  expect(app.approvals.slice(-2).map(({ tool }) => tool)).toEqual(["search", "shell"]);
  await app.session.close();
  await removeSession(app, app.session.id);
  expect([existsSync(paths.own), existsSync(paths.other)]).toEqual([false, true]);
});
