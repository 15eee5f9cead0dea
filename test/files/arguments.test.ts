import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { batch } from "../support/model.ts";

test("an argument that a tool does not take is refused, and the schemas do not spend bytes on saying so", async () => {
  const mistaken = batch(
    ["read_file", { path: "log.txt" }],
    ["write_file", { path: "log.txt", content: "new\n", append: true }],
    ["shell", { command: "echo new > log.txt", workdir: "elsewhere" }],
  );
  const cli = await startCli([mistaken], { "log.txt": "old\n" });
  await cli.run(["run", "--yes", "Add a line."]);

  expect(cli.read("log.txt")).toBe("old\n");
  const { messages, tools } = cli.model.requests[1];
  expect(messages.at(-2).content).toContain("it does not take append, only path, content, encoding");
  expect(messages.at(-1).content).toContain("it does not take workdir");
  expect(JSON.stringify(tools)).not.toMatch(/additionalProperties|"maximum"/);
});
