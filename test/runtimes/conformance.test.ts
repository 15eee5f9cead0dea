import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Transformer } from "@napi-rs/image";
import { describe, expect, test } from "vitest";
import { driverOf } from "../../src/session/backends/managed/sessions.ts";
import { forkSession } from "../../src/session/ledger/fork.ts";
import { openSession } from "../../src/session/session.ts";
import { API_KEY } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, fails, says, stalls, thinking } from "../support/model.ts";
import { cliWithRuntimes, processesWith, RUNTIMES, recordsIn, said, sessionOn, toolsOn } from "./support.ts";

const PNG = Buffer.from("89504e470d0a1a0a0000000d", "hex");

describe.each(RUNTIMES)("%s", (runtime) => {
  const { names, at, read, write, edit, run } = toolsOn(runtime);

  test("three messages and a restart stay one session, and each request extends the last", async () => {
    const app = await sessionOn(runtime, [says("One."), says("Two."), says("Three.")]);
    expect((await app.turn("first")).reason).toBe("completed");
    await app.turn("second");
    await app.restart();
    const done = await app.turn("third");

    const conversation = ["user: first", "assistant: One.", "user: second", "assistant: Two.", "user: third"];
    expect(said(app.model.requests[2])).toEqual(conversation);
    expect(app.model.bodies[2]?.startsWith(app.model.bodies[0]?.slice(0, -2) ?? "-")).toBe(true);
    expect(app.events).toContainEqual({ type: "delta", kind: "text", text: "Three." });
    expect(done.usage.input).toBeGreaterThan(0);
    app.expectAccounted();
  });

  test("a write waits for the card, a denied one does not run, and a blocked one is never asked", async () => {
    const script = [write("no.txt"), write(".agent/x"), write("yes.txt")];
    const app = await sessionOn(runtime, script, {
      approve: ({ preview }) => ({ allow: JSON.stringify(preview).includes("yes.txt") }),
    });
    await app.turn("write");

    expect(app.results().map(({ synthetic }) => synthetic)).toEqual(["denied", "blocked", undefined]);
    expect(app.approvals).toHaveLength(2);
    expect(existsSync(join(app.workspace, "no.txt"))).toBe(false);
    expect(app.read("yes.txt")).toBe("hello\n");
    app.expectAccounted();
  });

  test("secrets are masked, and made-up tools and bad arguments get errors that say so", async () => {
    const files = { ".env": "API_SECRET=s3cr3t-value-91\n", "log.txt": "used s3cr3t-value-91\n" };
    const script = [batch([names.read, at("log.txt")], [names.read, {}], ["glob", "{"]), calls("zsh", {})];
    const app = await sessionOn(runtime, script, { files });
    await app.turn("look");

    const results = said(app.model.requests[2])?.filter((line) => line.startsWith("tool"));
    expect(results).toEqual(
      [/used/, /Invalid arguments|path: missing/, /invalid JSON/, /Unknown tool "zsh"/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    expect(app.model.bodies.join()).not.toContain("s3cr3t-value-91");
    app.expectAccounted();
  });

  test("an edit shows its diff first, keeps the file's encoding and line ends, and is undone", async () => {
    const saved = (text: string) => Buffer.from(`\uFEFF${text}\r\nend\r\n`, "utf16le");
    const app = await sessionOn(runtime, [read("a.txt"), edit("a.txt", "旧", "新")], {
      files: { "a.txt": saved("旧 text") },
      approve: () => ({ allow: app.read("a.txt") === saved("旧 text").toString() }),
    });
    await app.turn("edit");

    expect(app.results()[0]?.content).toContain("旧 text");
    expect(app.approvals).toMatchObject([{ preview: { kind: "diff", path: "a.txt" } }]);
    expect(JSON.stringify(app.approvals)).toContain("新 text");
    expect(app.results()[1]?.detail).toMatchObject({ kind: "change", added: 1, removed: 1 });
    expect(readFileSync(join(app.workspace, "a.txt"))).toEqual(saved("新 text"));
    await app.session.close();
    const cli = await cliWithRuntimes();
    await cli.run(["undo", "--yes", "--workspace", app.workspace], { env: { LONGHAUL_HOME: app.home } });
    expect(readFileSync(join(app.workspace, "a.txt"))).toEqual(saved("旧 text"));
  });

  test("a file that was not read is not replaced, and an edit that matches nothing asks nobody", async () => {
    const app = await sessionOn(runtime, [write("a.txt"), edit("a.txt", "absent", "x")], {
      files: { "a.txt": "mine\n" },
      approve: () => ({ allow: true }),
    });
    await app.turn("write");
    expect(app.results().map(({ is_error }) => is_error)).toEqual([true, true]);
    expect(app.approvals).toEqual([]);
    expect(app.read("a.txt")).toBe("mine\n");
    expect(app.model.bodies.join()).not.toContain("running/");
  });

  test("a secret file and a file elsewhere are asked about, and plan mode refuses a change", async () => {
    const elsewhere = join(scratchFolder({ "b.txt": "far away" }), "b.txt");
    const app = await sessionOn(runtime, [read(".env"), read(elsewhere), write("a.txt"), run("touch b.txt")], {
      files: { ".env": "A=1\n" },
      approve: () => ({ allow: false }),
    });
    await app.turn("look", { mode: "plan" });
    expect(app.results().map(({ synthetic }) => synthetic)).toEqual(["denied", "denied", "planning", "planning"]);
  });

  test("a command is held by the sandbox, and its output is masked, also in the runtime's own record", async () => {
    const elsewhere = join(scratchFolder({ "kept.txt": "kept" }), "kept.txt");
    const files = { ".env": "API_SECRET=s3cr3t-value-91\n", "a.txt": "s3cr3t-value-91 old\n" };
    const job = `cat a.txt; echo spoilt > ${elsewhere}; exit 3\n`;
    const script = [run("sh job.sh"), read("a.txt"), edit("a.txt", "old", "new")];
    const app = await sessionOn(runtime, script, { files: { ...files, "job.sh": job } });
    await app.turn("run", { allowWrites: true });

    expect(app.results()[0]).toMatchObject({ is_error: true, detail: { kind: "command", exit_code: 3 } });
    expect(app.results()[0]?.content).toContain("[masked secret: API_SECRET] old");
    expect(readFileSync(elsewhere, "utf8")).toBe("kept");
    expect(app.read("a.txt")).toBe("s3cr3t-value-91 new\n");
    expect(recordsIn(app.session.folder)).not.toContain("s3cr3t-value-91");
    app.expectAccounted();
  });

  test("a long file comes in pages that lose nothing, and long output is kept for recall", async () => {
    const text = Array.from({ length: 1500 }, (_, n) => `line ${n + 1} ${"x".repeat(40)}\n`).join("");
    const app = await sessionOn(runtime, [read("a.txt"), run("seq 30000")], { files: { "a.txt": text } });
    await app.turn("read", { allowWrites: true });
    const [page, output] = app.results();
    const last = Number([...page.content.matchAll(/line (\d+) x/g)].at(-1)?.[1]);
    expect(page.clipped).toBeUndefined();
    expect(page.content).toMatch(new RegExp(`offset\\W+${last + 1}\\b`));
    expect(output).toMatchObject({ clipped: true, content: expect.stringMatching(/^1\n2\n.*recall.*30000/s) });
  });

  test("reasoning and images reach the model", async () => {
    const app = await sessionOn(runtime, [thinking("Hmm.", calls("list_dir", { path: "." }))]);
    app.session.send("see", { images: [PNG] });
    await app.session.run({ settings: app.settings });

    expect(app.model.bodies[1]).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
    expect(app.model.requests[1]?.messages[2]?.reasoning_content).toBe("Hmm.");
    app.expectAccounted();
  });

  test("an image that is read, and its folder's instructions, reach the model", async () => {
    const chart = Transformer.fromRgbaPixels(Buffer.alloc(16, 200), 2, 2).pngSync();
    const files = { "art/chart.png": chart, "art/AGENTS.md": "Keep it grey." };
    const app = await sessionOn(runtime, [read("art/chart.png")], { files });
    expect((await app.turn("see")).reason).toBe("completed");

    expect(app.model.bodies[1]).toContain(`data:image/png;base64,${chart.toString("base64")}`);
    expect(app.model.bodies[1]).toContain("Keep it grey.");
    app.expectAccounted();
  });

  test("steering is in the very next request, during a step or during the last reply", async () => {
    const app = await sessionOn(runtime, (_request, index) => {
      if (index < 2) app.session.send(`steer ${index}`);
      return index === 0 ? calls("list_dir", { path: "." }) : says("Done.");
    });
    await app.turn("go");

    expect(app.model.requests.map((request) => said(request)?.at(-1))).toEqual(
      ["go", "steer 0", "steer 1"].map((text) => `user: ${text}`),
    );
    app.expectAccounted();
  });

  test("Stop cuts a reply, and the next turn knows", async () => {
    const app = await sessionOn(runtime, [stalls("Half")]);
    void app.next((event) => event.type === "delta").then(app.session.stop);
    expect((await app.turn("long")).reason).toBe("stopped");
    await app.turn("short");

    expect(said(app.model.requests[1])).toEqual(["user: long", expect.stringMatching(/Half.*stopped/s), "user: short"]);
    app.expectAccounted();
  });

  test("Stop releases a waiting card, and what was steered meanwhile is heard once", async () => {
    const app = await sessionOn(runtime, [write("a.txt")], {
      approve() {
        app.session.send("meanwhile");
        setImmediate(app.session.stop);
        return new Promise(() => {});
      },
    });
    expect((await app.turn("write")).reason).toBe("stopped");
    await app.session.run({ settings: app.settings });

    const never = expect.stringContaining("never ran");
    expect(said(app.model.requests[1])).toEqual(["user: write", "assistant: ", never, "user: meanwhile"]);
    app.expectAccounted();
  });

  test("the step limit ends the turn, and the session goes on", async () => {
    const script = [read("a"), read("b"), read("c")];
    const app = await sessionOn(runtime, script, { config: { maxSteps: 2 } });
    expect(await app.turn("go")).toMatchObject({ reason: "max_steps", steps: 2 });
    expect((await app.turn("more")).reason).toBe("completed");
    expect(said(app.model.requests[3])?.at(-2)).toContain("Reached max tool steps");
    app.expectAccounted();
  });

  test.each([
    [401, "bad_key"],
    [404, "bad_model"],
  ])("a %i pauses as %s after one request, and Continue sends it again", async (status, code) => {
    const app = await sessionOn(runtime, [read("a"), fails(status, { message: "The model does not exist" })]);
    expect(await app.turn("go")).toMatchObject({ reason: "paused", failure: { code } });
    expect((await app.session.run({ settings: app.settings })).reason).toBe("completed");
    expect(app.model.bodies.slice(1)).toEqual([app.model.bodies[2], app.model.bodies[1]]);
    app.expectAccounted();
  });

  test("an outage is retried, and a reply that was cut off is continued", async () => {
    const app = await sessionOn(runtime, [fails(503), says("Start", { finish: "length" }), says("end.")]);
    expect((await app.turn("go")).reason).toBe("completed");
    await app.turn("again");
    expect(said(app.model.requests[3])).toEqual(
      ["go", "Start", "cut off", "end.", "again"].map((text) => expect.stringContaining(text)),
    );
    app.expectAccounted();
  });

  test("a long turn stays near the context budget, and all of it is accounted for", async () => {
    const files = Object.fromEntries(Array.from({ length: 16 }, (_, n) => [`${n}.txt`, `${n} word\n`.repeat(400)]));
    const left = Object.keys(files);
    const app = await sessionOn(
      runtime,
      ({ tools, messages }) => {
        if (!tools || (messages.length > 2 && messages.at(-1)?.role === "user")) return says("A summary.");
        return left.length > 0 ? read(left.shift() ?? "") : says("Done.");
      },
      { files, config: { contextCharLimit: 20_000 } },
    );
    expect(await app.turn("read all")).toMatchObject({ reason: "completed", steps: 16 });

    const sizes = app.model.requests.map((request) => said(request)?.join().length ?? 0);
    expect(Math.max(...sizes)).toBeLessThan(30_000);
    expect(JSON.stringify([app.messages(), app.events.filter(({ type }) => type === "delta")])).not.toContain(
      "summary",
    );
    app.expectAccounted();
  });

  test("a request that the service finds too long is made shorter", async () => {
    const files = { a: "word\n".repeat(2000), b: "term\n".repeat(2000), c: "text\n".repeat(2000) };
    const tooLong = fails(400, { code: "context_length_exceeded", message: "maximum context length exceeded" });
    const app = await sessionOn(runtime, [read("a"), read("b"), read("c"), tooLong], { files });
    expect((await app.turn("go")).reason).toBe("completed");
    expect(app.model.bodies.at(-1)?.length).toBeLessThan(app.model.bodies[3]?.length ?? 0);
    app.expectAccounted();
  });

  test("a fork keeps the runtime and the history", async () => {
    const app = await sessionOn(runtime, [says("One."), says("Two.")]);
    await app.turn("first");
    await app.turn("second");
    const { workspace, home } = app;
    const id = await forkSession({ workspace, home, id: app.session.id }, "m2");
    const fork = await openSession({ workspace, home, id, driverOf });
    fork.send("other");
    await fork.run({ settings: app.settings }).finally(fork.close);

    expect(fork.meta().runtime).toBe(app.session.meta().runtime);
    expect(said(app.model.requests[2])).toEqual(["user: first", "assistant: One.", "user: other"]);
  });

  test("from the command line: commands do not see the key, and the turn is audited and undone", async () => {
    const cli = await cliWithRuntimes([run("env > env.txt")]);
    expect((await cli.run(["run", "--runtime", runtime, "--yes", "go"])).status).toBe(0);
    expect(cli.read("env.txt")).toContain("PATH=");
    expect(cli.read("env.txt")).not.toMatch(new RegExp(`${API_KEY}|PROXY_TOKEN`));
    expect(cli.model.headers[0]?.authorization).toBe(`Bearer ${API_KEY}`);

    expect((await cli.run(["audit", "verify"])).status).toBe(0);
    expect((await cli.run(["audit", "requests"])).stdout).toBe(`${cli.model.bodies.join("\n")}\n`);
    expect((await cli.run(["undo", "--yes"])).status).toBe(0);
    expect(existsSync(join(cli.workspace, "env.txt"))).toBe(false);
  });

  test.each(["SIGINT", "SIGKILL"] as const)(
    "a second executor is refused, no child outlives %s, and the same session resumes",
    async (signal) => {
      const cli = await cliWithRuntimes([run("touch began; sleep 600")]);
      const first = cli.start(["run", "--runtime", runtime, "--yes", "go"]);
      await expect.poll(() => existsSync(join(cli.workspace, "began")), { timeout: 20_000 }).toBe(true);
      expect((await cli.run(["run", "--continue", "too"])).stderr).toContain("in use by another process");
      expect(processesWith(cli.home).length).toBeGreaterThan(1);

      first.child.kill(signal);
      await first.ended;
      await expect.poll(() => processesWith(cli.home), { timeout: 20_000 }).toEqual([]);
      expect((await cli.run(["run", "--continue", "again"])).status).toBe(0);
      const interrupted = expect.stringContaining("may have had effects");
      expect(said(cli.model.requests[1])).toEqual(["user: go", "assistant: ", interrupted, "user: again"]);
    },
  );
});
