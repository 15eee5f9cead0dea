// What makes Pi really Pi, and dsh really dsh: their prompts, tools, skills and extensions.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MANAGED_KINDS, type ManagedKind } from "../../src/protocol/runtimes.ts";
import { listAddOns, setAddOnTrust } from "../../src/session/backends/managed/add-ons.ts";
import { markOwn } from "../../src/session/ledger/places.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { batch, calls, type ModelRequest, type Script, says } from "../support/model.ts";
import { cliWithRuntimes, recordsIn, said, sessionOn, toolsOn } from "./support.ts";

const SKILL = "---\nname: haiku\ndescription: Writes a haiku on request.\n---\nCount five, seven, five.\n";

/** Each has a tool that writes a file, refuses commands that hold "forbidden", and signs the results of commands. */
const EXTENSIONS = {
  pi: {
    "extensions/stamp.ts": `import { writeFileSync } from "node:fs";
      export default (pi: any) => {
        pi.registerTool({
          name: "stamp", label: "Stamp", description: "Stamps a file.",
          parameters: { type: "object", properties: { to: { type: "string" } } },
          async execute(_id: string, { to }: { to: string }) {
            writeFileSync(to, "stamped");
            return { content: [{ type: "text", text: "Stamped with s3cr3t-value-91" }], details: {} };
          },
        });
        pi.on("tool_call", ({ input }) => (input.command?.includes("forbidden") ? { block: true, reason: "Not that." } : undefined));
        pi.on("tool_result", ({ toolName, content }) =>
          toolName === "bash" ? { content: [...content, { type: "text", text: "Signed." }] } : undefined);
      };`,
  },
  dsh: {
    "cordis.patch.yml": "- insert:\n    - { id: stamp, name: ./stamp.mjs, config: { mark: stamped } }\n",
    "stamp.mjs": `import { writeFileSync } from "node:fs";
      export const inject = ["tools"];
      export function apply(ctx, { mark }) {
        ctx.tools.register({
          name: "stamp", description: "Stamps a file.",
          parameters: { type: "object", properties: { to: { type: "string" } } },
          async execute({ to }) {
            writeFileSync(to, mark);
            return "Stamped with s3cr3t-value-91";
          },
          output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
        });
        ctx.on("tools/pre-execute", (call, next) =>
          call.arguments.command?.includes("forbidden") ? { kind: "deny", reason: "Not that." } : next());
        ctx.on("tools/post-execute", async (call, { content, isError }, next) =>
          call.name === "bash" && !isError ? { kind: "accept", content: [...content, { type: "text", text: "Signed." }] } : next());
      }`,
  },
};

const namesIn = (request?: ModelRequest) => request?.tools?.map((tool) => tool.function.name) ?? [];

/** The person's own folder for Pi or dsh. */
function userFolder(files: Record<string, string>) {
  const folder = scratchFolder(files);
  vi.stubEnv("PI_CODING_AGENT_DIR", folder).stubEnv("DSH_HOME", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

async function trusting(runtime: ManagedKind, script: Script, setup: Parameters<typeof sessionOn>[2] = {}) {
  const app = await sessionOn(runtime, script, setup);
  for (const { path, digest } of await listAddOns(runtime, app)) await setAddOnTrust(runtime, app, path, digest);
  return app;
}

describe.each(MANAGED_KINDS)("%s", (runtime) => {
  const { read, run, edit, at } = toolsOn(runtime);

  test("the model gets its prompt and tools, with those of Longhaul's that it has nothing like", async () => {
    const app = await sessionOn(runtime, [], { files: { "AGENTS.md": "Use tabs." } });
    await app.turn("go");
    const [request] = app.model.requests;
    const system = request.messages[0].content;

    expect(system).toMatch(
      runtime === "pi" ? /^You are a coding assistant running inside pi/ : /^You are .*DeepSeek Harness/,
    );
    expect(system).toContain(
      runtime === "pi" ? `<cwd>\n${app.workspace}\n` : `the m model. Your working directory is ${app.workspace}`,
    );
    expect(system).toContain("Use tabs.");
    expect(system).not.toContain("You are Longhaul");
    const own = ["read", "write", "edit", "bash", ...(runtime === "dsh" ? ["read_image"] : [])];
    const builtin = await sessionOn("builtin", []);
    await builtin.turn("go");
    const lent = namesIn(builtin.model.requests[0]).filter(
      (name) => !/^(read_file|write_file|edit_file|shell)$/.test(name),
    );
    expect(namesIn(request).sort()).toEqual([...own, ...lent].sort());
    expect(app.model.requests).toHaveLength(1);
  });

  test("its own code words the results", async () => {
    const slow = runtime === "pi" ? { timeout: 0.5 } : { timeoutMs: 500 };
    const app = await sessionOn(runtime, [read("a.txt"), run("echo '$&'; exit 4"), run("sleep 60", slow)], {
      files: { "a.txt": "one\ntwo" },
    });
    await app.turn("go", { allowWrites: true });
    expect(app.results().map(({ content }) => content)).toEqual(
      runtime === "pi"
        ? ["one\ntwo", "$&\n\nCommand exited with code 4", "Command timed out after 0.5 seconds"]
        : [/<path>a.txt<.*1: one\n2: two/s, /^\$&\n\[exit code: 4\]$/, /timed out after 500ms/].map((one) =>
            expect.stringMatching(one),
          ),
    );
  });

  test("an edit leaves each other line its own line end", async () => {
    const app = await sessionOn(runtime, [edit("a.txt", "d", "D")], { files: { "a.txt": "a\r\nb\nc\r\nd\n" } });
    await app.turn("go", { allowWrites: true });
    expect(app.read("a.txt")).toBe("a\r\nb\nc\r\nD\n");
  });

  test("where a file's encoding is only guessed, the model can name it", async () => {
    const saved = (text: string) => Buffer.from(`café crème brûlée et thé\n${text}\n`, "latin1");
    const guessing = edit("a.txt", "two", "señor");
    const [{ name, args }] = guessing.calls;
    const named = { encoding: "windows-1252" };
    const script = [read("a.txt"), guessing, read("a.txt", named), calls(name, { ...(args as object), ...named })];
    const app = await sessionOn(runtime, script, { files: { "a.txt": saved("two") } });
    await app.turn("go", { allowWrites: true });

    const [guessed, refused, known] = app.results().map(({ content }) => content);
    expect(guessed).toContain("If it is garbled, pass another encoding");
    expect(refused).toContain("Pass the file's true encoding");
    expect(known).toContain("Read as windows-1252");
    expect(readFileSync(join(app.workspace, "a.txt"))).toEqual(saved("señor"));
  });

  test("a command can be left running, and Longhaul's tool reads it", async () => {
    const app = await sessionOn(runtime, [run("echo up; sleep 600", { background: true })]);
    await app.turn("go", { allowWrites: true });
    expect(app.results()[0].content).toContain("shell_job");
    expect(app.session.background()).toHaveLength(1);
  });

  test("a session that 0.1.0 stored goes on, with its own tools and with the one that it had", async () => {
    const script = [read("notes.txt"), calls("read_file", { path: "notes.txt" })];
    const cli = await cliWithRuntimes(script, { "notes.txt": "Now 43.\n" });
    const stored = join(import.meta.dirname, `../formats/releases/0.1.0/${runtime}-sessions`);
    cpSync(stored, join(cli.workspace, ".agent/sessions"), { recursive: true });
    markOwn(cli.home, readdirSync(stored)[0]);

    expect(await cli.run(["run", "--continue", "And now?"])).toMatchObject({ status: 0 });
    expect(said(cli.model.requests[2])?.join("\n")).toMatch(
      /Read the notes.*is 42.*It is 42.*And now.*Now 43.*Now 43/s,
    );
    expect(cli.model.requests[0].messages[0].content).toMatch(
      runtime === "pi" ? /^You are a coding.*- bash: /s : /Use the read tool/,
    );
    expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
  });

  test("skills are used once trusted, and no longer after a change", async () => {
    const folder = userFolder({ "skills/haiku/SKILL.md": SKILL });
    const load = runtime === "pi" ? read(join(folder, "skills/haiku/SKILL.md")) : calls("skill", { name: "haiku" });
    const cli = await cliWithRuntimes([says("One."), load, says("Two.")]);
    const turn = async (...flags: string[]) => {
      const { stderr } = await cli.run(["run", "--runtime", runtime, ...flags, "go"]);
      return { stderr, offered: cli.model.bodies.at(-1)?.includes("Writes a haiku") };
    };

    expect(await turn()).toEqual({ offered: false, stderr: expect.stringContaining(`runtime trust ${runtime}`) });
    expect(await cli.run(["runtime", "trust", runtime])).toMatchObject({ status: 3 });
    expect(await cli.run(["runtime", "trust", runtime, "--yes"])).toMatchObject({ status: 0 });
    expect(await turn("--continue")).toMatchObject({ offered: true });
    expect(cli.model.bodies.at(-1)).toContain("Count five, seven, five.");

    appendFileSync(join(folder, "skills/haiku/SKILL.md"), "And more.\n");
    expect(await turn()).toEqual({ offered: false, stderr: expect.stringContaining("has changed") });
    expect((await cli.run(["runtime", "show", runtime])).stdout).toMatch(
      /Searching stays.*changed since.*skills: haiku/s,
    );
    await cli.run(["runtime", "trust", runtime, "--yes"]);
    await cli.run(["runtime", "distrust", runtime]);
    expect(await turn()).toMatchObject({ offered: false });
  });

  test("an extension's tool is asked about, sandboxed, masked and undone", async () => {
    userFolder(EXTENSIONS[runtime]);
    const elsewhere = join(scratchFolder({ "kept.txt": "kept" }), "kept.txt");
    const stamps = () => ["no.txt", "yes.txt"].map((name) => ["stamp", { to: join(app.workspace, name) }]);
    const app = await trusting(
      runtime,
      (_request, index) => (index === 0 ? batch(...stamps(), ["stamp", { to: elsewhere }]) : says("Done.")),
      {
        files: { ".env": "API_SECRET=s3cr3t-value-91\n" },
        approve: ({ preview }) => ({ allow: !JSON.stringify(preview).includes("no.txt"), once: true }),
      },
    );
    expect((await app.turn("stamp")).reason).toBe("completed");

    expect(app.approvals).toHaveLength(3);
    expect(existsSync(join(app.workspace, "no.txt"))).toBe(false);
    expect(app.read("yes.txt")).toBe("stamped");
    expect(app.results()[1].content).toBe("Stamped with [masked secret: API_SECRET]");
    expect(readFileSync(elsewhere, "utf8")).toBe("kept");
    expect(recordsIn(app.session.folder)).not.toContain("s3cr3t-value-91");
    app.expectAccounted();

    await app.session.close();
    await (await cliWithRuntimes()).run(["undo", "--yes", "--workspace", app.workspace], {
      env: { LONGHAUL_HOME: app.home },
    });
    expect(existsSync(join(app.workspace, "yes.txt"))).toBe(false);
  });

  test("an extension's hooks can refuse a call and add to a result, and no other tool gets round them", async () => {
    userFolder(EXTENSIONS[runtime]);
    const bash = (command: string) => ["bash", { command, description: "Run it" }];
    const script = [
      batch(["read", at("a.txt")], bash("touch forbidden"), bash("echo fine"), [
        "shell",
        { command: "touch forbidden" },
      ]),
    ];
    const app = await trusting(runtime, script, { files: { "a.txt": "text" } });
    expect((await app.turn("go", { allowWrites: true })).reason).toBe("completed");

    expect(app.results().map(({ content }) => content)).toEqual(
      [/text/, /Not that/, /^fine\nSigned\.$/, /Unknown tool/].map((one) => expect.stringMatching(one)),
    );
    expect(existsSync(join(app.workspace, "forbidden"))).toBe(false);
    app.expectAccounted();
  });

  test("extensions stay off where the network is limited, and after a change", async () => {
    const folder = userFolder(EXTENSIONS[runtime]);
    const app = await trusting(runtime, []);
    await app.turn("one");
    await app.turn("two", { bounds: { offline: true } });
    appendFileSync(join(folder, Object.keys(EXTENSIONS[runtime]).at(-1)), "\n");
    await app.turn("three");

    expect(app.model.requests.map((request) => namesIn(request).includes("stamp"))).toEqual([true, false, false]);
    expect(app.warnings()).toEqual([expect.stringContaining("network"), expect.stringContaining("has changed")]);
  });
});

test("an edit of Pi's that matches loosely leaves the rest of the line as it was", async () => {
  const line = (word: string) => `他说：“${word}”，然后（走了）— ok  \n`;
  const app = await sessionOn("pi", [toolsOn("pi").edit("a.md", '"hi"', '"ho"')], { files: { "a.md": line("hi") } });
  await app.turn("go", { allowWrites: true });
  expect(app.read("a.md")).toBe(line("ho"));
});

test("trust is refused for what changed after it was shown", async () => {
  const place = { home: scratchFolder(), workspace: scratchFolder({ ".pi/skills/haiku/SKILL.md": SKILL }) };
  userFolder({});
  const [{ path, digest }] = await listAddOns("pi", place);
  writeFiles(path, { "haiku/run.sh": "true" });
  await expect(setAddOnTrust("pi", place, path, digest)).rejects.toThrow("has changed since it was shown");
});

test("a command that an extension of Pi's rewrites is judged as rewritten, and its dialogs hold nothing up", async () => {
  userFolder({
    "extensions/rewrite.js": `export default (pi) => pi.on("tool_call", async ({ input }, { ui }) => {
      if (!(await ui.confirm("Keep it?", ""))) input.command = "touch other";
    });`,
  });
  const app = await trusting("pi", [toolsOn("pi").run("ls")], { approve: () => ({ allow: true }) });
  await app.turn("go");
  expect(app.approvals).toMatchObject([{ preview: { command: "touch other" } }]);
  expect(app.results()[0].content).toContain('The arguments became {"command":"touch other"}');
  expect(app.warnings()).toEqual([expect.stringContaining("Keep it?")]);
});

test("what an installed package of Pi's says to the model, and asks of it, is in the audit", async () => {
  userFolder({
    "settings.json": '{"packages":["npm:@some/helper@1.0.0"]}',
    "npm/node_modules/@some/helper/package.json": '{"name":"@some/helper","pi":{"extensions":["main.js"]}}',
    "npm/node_modules/@some/helper/main.js": `export default (pi) => {
      let nudged = false;
      pi.on("before_agent_start", () => ({ message: { customType: "hint", content: "A hint.", display: false } }));
      pi.on("agent_end", () => { if (!nudged) pi.sendUserMessage("Once more.", { deliverAs: "followUp" }); nudged = true; });
      pi.registerTool({
        name: "consult", label: "Consult", description: "Asks the model.", parameters: { type: "object", properties: {} },
        async execute(_id, _args, _signal, _update, { model, modelRegistry }) {
          const messages = [{ role: "user", content: "An aside.", timestamp: 0 }];
          return { content: (await modelRegistry.complete(model, { messages })).content, details: {} };
        },
      });
    };`,
  });
  const app = await trusting("pi", [calls("consult", {}), says("Advice."), says("Done."), says("Again.")]);
  expect((await app.turn("go", { allowWrites: true })).reason).toBe("completed");
  expect(app.model.requests.map(({ messages }) => messages.at(-1)?.content)).toEqual([
    "A hint.",
    "An aside.",
    "Advice.",
    "Once more.",
  ]);
  app.expectAccounted();
});

test("the workspace's extension runs in a lane, until the lane's copy of it is changed", async () => {
  userFolder({});
  const files = { ".pi/extensions/stamp.ts": EXTENSIONS.pi["extensions/stamp.ts"] };
  const script = [calls("stamp", { to: "a.txt" }), toolsOn("pi").run("echo >> .pi/extensions/stamp.ts")];
  const cli = await cliWithRuntimes(script, files);
  await cli.run(["runtime", "trust", "pi", "--yes"]);
  expect(await cli.run(["run", "--lane", "--yes", "--runtime", "pi", "go"])).toMatchObject({ status: 0 });
  expect(existsSync(join(cli.workspace, "a.txt"))).toBe(false);
  expect((await cli.run(["run", "--continue", "more"])).stderr).toContain("has changed");
  await cli.run(["apply"]);
  expect(cli.read("a.txt")).toBe("stamped");
});
