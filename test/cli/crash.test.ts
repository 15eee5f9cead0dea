import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { startCli } from "../support/cli.ts";
import { batch, calls, says } from "../support/model.ts";

const shell = (command: string): [string, object] => ["shell", { command }];

test("dangling-call: after a kill the model hears what ran, what may have, and what never did", async () => {
  const cli = await startCli([
    batch(shell("echo a >> ran; echo result-a"), shell("echo b >> ran; sleep 60"), shell("echo c >> ran")),
  ]);
  const first = cli.start(["run", "--yes", "go"]);
  await vi.waitFor(() => expect(cli.read("ran")).toBe("a\nb\n"), 20_000);
  first.child.kill("SIGKILL");
  await first.ended;

  expect(await cli.run(["run", "--continue", "--yes", "继续"])).toMatchObject({ status: 0 });

  expect(cli.model.requests[1].messages.slice(3).map((message) => message.content)).toEqual([
    expect.stringContaining("result-a"),
    expect.stringMatching(/Interrupted.*may have had effects/),
    expect.stringContaining("never ran"),
    "继续",
  ]);
  expect(cli.read("ran")).toBe("a\nb\n");
  expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
});

test("killed again and again at seeded points, a session stays legal, audited and truthful", {
  timeout: 90_000,
}, async () => {
  let finished = false;
  const touch = (name: string): [string, object] => ["write_file", { path: name, content: name }];
  const cli = await startCli((_, index) =>
    finished ? says("Done.") : batch(touch(`${index}a`), ["list_dir", { path: "." }], touch(`${index}b`)),
  );

  for (const [round, events] of fc.sample(fc.integer({ min: 2, max: 45 }), { seed: 9, numRuns: 12 }).entries()) {
    const { child, ended } = cli.start([
      "run",
      "--yes",
      "--json",
      ...(round > 0 ? ["--continue"] : []),
      `round ${round}`,
    ]);
    let output = "";
    child.stdout.on("data", (text: string) => {
      output += text;
      // Counted from when the prompt is accepted, after which it must never be lost.
      const sinceAccepted = output.split('"op":"enqueue"')[1] ?? "";
      if (sinceAccepted.split("\n").length >= events) child.kill("SIGKILL");
    });
    await ended;
  }
  finished = true;

  expect(await cli.run(["run", "--continue", "last"])).toMatchObject({ status: 0 });
  expect(cli.model.refusals).toEqual([]);
  expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
  expect((await cli.run(["audit", "requests"])).stdout.split("\n")).toEqual(expect.arrayContaining(cli.model.bodies));

  const { messages } = cli.model.requests.at(-1);
  for (const call of messages
    .flatMap((message) => message.tool_calls ?? [])
    .filter((made) => made.function.name === "write_file")) {
    const { content } = messages.find((message) => message.tool_call_id === call.id);
    const exists = existsSync(join(cli.workspace, JSON.parse(call.function.arguments).path));
    if (!content.startsWith("Interrupted")) expect(exists).toBe(!content.includes("never ran"));
  }
  const asked = messages.filter((message) => message.role === "user").map((message) => message.content);
  expect(asked).toEqual([...Array.from({ length: 12 }, (_, round) => `round ${round}`), "last"]);
});

test("when the disk takes no more, the run says so and the session goes on later, whole", async () => {
  const files = Object.fromEntries([0, 1, 2, 3, 4].map((n) => [`${n}`, `${n}`.repeat(15_000)]));
  const cli = await startCli(
    [0, 1, 2, 3, 4].map((n) => calls("read_file", { path: `${n}` })),
    files,
  );
  // A limit on file size refuses a write as a full disk does, and needs no privilege.
  const through = ["bash", "-c", 'ulimit -f 40; exec "$@"', "limited"];

  expect(await cli.run(["run", "go"], { through })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("size limit"),
  });
  expect(await cli.run(["run", "--continue", "go on"])).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining("damaged"),
  });

  expect(cli.model.bodies.at(-1)).toContain(files[1]);
  expect(cli.model.refusals).toEqual([]);
  expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
});

test("--continue passes over a session that could not record its prompt", async () => {
  const cli = await startCli();
  await cli.run(["run", "the real task"]);

  expect(
    await cli.run(["run", "lost"], { through: ["bash", "-c", 'ulimit -f 0; exec "$@"', "limited"] }),
  ).toMatchObject({ status: 1 });
  await cli.run(["run", "--continue", "go on"]);

  expect(cli.model.bodies.at(-1)).toContain("the real task");
});

test("a run whose ledgers are deleted under it stops and says so", async () => {
  const cli = await startCli(() => {
    rmSync(cli.sessionFile(""), { recursive: true });
    return calls("write_file", { path: "a", content: "unrecorded" });
  });

  expect(await cli.run(["run", "--yes", "go"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("was deleted"),
  });
  expect(existsSync(join(cli.workspace, "a"))).toBe(false);
});

test("a kill in the middle of a write leaves the old bytes, and no draft once the session goes on", async () => {
  const cli = await startCli([calls("edit_file", { path: "a", find: "old", replacement: "new" })], { a: "old" });

  await cli.run(["run", "--yes", "go"], { env: cli.killAfterWrite("^new$") });
  expect(readdirSync(cli.workspace)).toHaveLength(2);
  await cli.run(["run", "--continue", "go on"]);

  expect(readdirSync(cli.workspace)).toEqual(["a"]);
  expect(cli.read("a")).toBe("old");
});
