import { describe, expect, test } from "vitest";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { fails, says, thinking } from "../support/model.ts";
import { sessionOn, toolsOn } from "./support.ts";

const files = { a: "word\n".repeat(2000), b: "term\n".repeat(2000), c: "text\n".repeat(2000) };

describe.each(MANAGED_KINDS)("%s", (runtime) => {
  const read = (path: string) => thinking(`about ${path}`, toolsOn(runtime).read(path));

  test.for(["anthropic", "responses"])(
    "on %s, reasoning outlasts a restart, and is legal after a summary",
    async (api) => {
      const tooLong = fails(400, { message: "prompt is too long" });
      const app = await sessionOn(runtime, [read("a"), says("Read."), read("b"), read("c"), tooLong], { files });
      app.settings.model.api = api;
      await app.turn("go");
      await app.restart();
      expect((await app.turn("more")).reason).toBe("completed");

      const thoughts = app.model.requests[4].messages.flatMap((message) => message.reasoning_content ?? []);
      expect(thoughts).toEqual(["about a", "about b", "about c"]);
      expect(app.model.bodies.at(-1).length).toBeLessThan(app.model.bodies[4].length);
      app.expectAccounted();
    },
  );
});
