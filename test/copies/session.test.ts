import { expect, test } from "vitest";
import { applyCopy, copyStatus } from "../../src/workspace/index.ts";
import { runs } from "../goals/support.ts";
import { says } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { sh } from "./support.ts";

test("a session's copy follows the folder while it holds no work, and Stop while it is made is a stop", async () => {
  const app = await startSession([says("Read."), runs("cat a.txt > b.txt"), says("Done.")], {
    files: { "a.txt": "1" },
  });
  await app.session.workInCopy(true);
  const stopped = app.turn("Look");
  app.session.stop();
  expect((await stopped).reason).toBe("stopped");
  await app.turn("Look");

  sh(app.workspace, "echo 2 > a.txt");
  await app.turn("Copy", { allowWrites: true });
  expect((await app.session.changeCopy(copyStatus)).changes).toMatchObject([{ path: "b.txt", change: "added" }]);
  await expect(app.session.workInCopy(false)).rejects.toThrow("Apply or discard");
  await app.session.changeCopy(applyCopy);
  await app.session.workInCopy(false);
  expect(app.read("b.txt")).toBe("2\n");
  app.expectAccounted();
});
