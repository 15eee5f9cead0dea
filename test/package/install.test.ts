import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { batch, calls, says, startModel } from "../support/model.ts";
import { endWithTest } from "../support/process.ts";

const run = promisify(execFile);

/** What to give `npm install`. Both start from the committed source, as a user's would. */
const SOURCES = {
  "a git URL": async () => `git+${pathToFileURL(resolve("."))}`,
  async "a packed tarball"() {
    const clone = scratchFolder();
    await run("git", ["clone", "--quiet", resolve("."), clone]);
    await run("npm", ["ci"], { cwd: clone });
    await run("npm", ["pack", "--ignore-scripts"], { cwd: clone });
    return join(
      clone,
      readdirSync(clone).find((name) => name.endsWith(".tgz")),
    );
  },
};

const TYPED = `
import { type Done, openSession } from "longhaul";
const session = await openSession({ workspace: "." });
export const done: Done = await session.run({ allowWrites: true });
// @ts-expect-error: the types are real ones.
session.send(42);
`;

test.each(Object.keys(SOURCES))(
  "installed from %s, the command line, the server and the library work",
  async (source) => {
    const project = scratchFolder({ "package.json": '{"type":"module"}', "a.txt": "// TODO: one\n" });
    await run("npm", ["install", await SOURCES[source](), "@types/node@20"], { cwd: project });
    const everything = batch(
      ["search", { pattern: "TODO", path: "a.txt" }],
      ["shell", { command: "echo made > b.txt" }],
      ["skill", { name: "weekly-report" }],
    );
    await using model = await startModel([everything, says("Done."), calls("submit", { count: 1 })]);
    const env = { ...process.env, LONGHAUL_HOME: scratchFolder(), LONGHAUL_BASE_URL: model.url, LONGHAUL_MODEL: "m" };
    const options = { cwd: project, env };
    const longhaul = join(project, "node_modules/.bin/longhaul");

    expect((await run(longhaul, ["run", "--yes", "go"], options)).stderr).toMatch(/✓ search.*✓ shell.*✓ skill/s);
    expect(readFileSync(join(project, "b.txt"), "utf8")).toBe("made\n");

    cpSync(join(project, "node_modules/longhaul/examples/count-todos.js"), join(project, "example.js"));
    expect((await run(process.execPath, ["example.js"], options)).stdout).toBe(
      "TODO comments: 1\nThe turn completed. The audit found 2 requests and 0 faults.\n",
    );

    writeFiles(project, { "typed.ts": TYPED });
    await run(
      resolve("node_modules/.bin/tsc"),
      ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "typed.ts"],
      options,
    );

    const server = spawn(longhaul, ["serve", "--no-open"], options);
    endWithTest(server);
    const [address] = /http:\S+/.exec(String(await once(server.stdout, "data")));
    const page = await (await fetch(address)).text();
    const [, script] = /src="([^"]+\.js)"/.exec(page);
    expect((await fetch(new URL(script, address))).status).toBe(200);
  },
);
