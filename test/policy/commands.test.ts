import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commandEffects } from "../../src/policy/command.ts";
import { mostSevere } from "../../src/policy/effects.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { outcome, projectFolder, readCases, scopeOf } from "./workspace.ts";

const labelled = readCases("../cases/commands.jsonl");

async function mistakes(cases, workspace, label) {
  const wrong = [];
  const queue = cases.values();
  // Most of the time goes on waiting for git and ripgrep, so a few cases share it.
  async function work() {
    for (const { shell, command, expect: wanted } of queue) {
      const effects = await commandEffects(command, shell, scopeOf(workspace));
      if (label(effects) !== wanted)
        wrong.push(`${shell}: ${command} => ${JSON.stringify(mostSevere(effects))}, not ${wanted}`);
    }
  }
  await Promise.all([work(), work(), work()]);
  return wrong;
}

test.each([
  ["a project with secrets", projectFolder],
  ["an empty folder", scratchFolder],
])("every labelled command gets its class in %s", async (_, makeFolder) => {
  expect(await mistakes(labelled, makeFolder(), (effects) => mostSevere(effects).class)).toEqual([]);
});

test("the turn's grant covers everyday writes, and nothing that cannot be undone", async () => {
  expect(await mistakes(readCases("more-commands.jsonl"), projectFolder(), outcome)).toEqual([]);
});

test("everyday commands of JavaScript, Python, Go, Rust and Java projects ask only when they must", async () => {
  expect(await mistakes(readCases("everyday-commands.jsonl"), projectFolder(), outcome)).toEqual([]);
});

test("false-read: options mean what each program takes them to mean", async () => {
  expect(await mistakes(readCases("option-commands.jsonl"), projectFolder(), outcome)).toEqual([]);
});

test("what cannot be taken back asks and says why, also inside the project's scripts, and what is harmless does not", async () => {
  const folder = projectFolder();
  const scripts = {
    ...{ build: "tsc", test: "vitest run", loop: "npm run loop", deploy: "node up.js" },
    ...{ release: "npm run build && npm publish", ship: "node bump.js", postship: "git push", nested: "./ship.sh" },
  };
  writeFiles(folder, {
    "package.json": `\uFEFF${JSON.stringify({ scripts })}`,
    "ship.sh": "#!/bin/sh\r\nset -e\r\ngit push\r\n",
    "build.sh": 'rm -rf "$OUT"\ncat ~/.bashrc\n',
  });
  const reason = (effects) => (outcome(effects) === "asks" ? mostSevere(effects).reason.code : outcome(effects));
  expect(await mistakes(readCases("reason-commands.jsonl"), folder, reason)).toEqual([]);
});

test("no text makes the classifier throw", async () => {
  const scope = scopeOf(scratchFolder({ "src/a.ts": "" }));
  const words = labelled.flatMap(({ command }) => command.split(" "));
  const piece = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(..."\"'`$(){}[]<>|&;\\\n\0*,#@=-"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const line = fc
    .array(fc.tuple(piece, fc.constantFrom(" ", " ", "")), { maxLength: 12 })
    .map((pairs) => pairs.flat().join(""));
  const property = fc.asyncProperty(line, fc.constantFrom("bash", "powershell"), async (command, shell) => {
    expect(["read", "write", "blocked"]).toContain(mostSevere(await commandEffects(command, shell, scope)).class);
  });
  await fc.assert(property, { seed: 7, numRuns: 800 });
});

test.each([
  ["bash", `echo ${"{a,b}".repeat(40)}`],
  ["bash", `${"echo $(".repeat(1000)}ls${")".repeat(1000)}`],
  ["powershell", `${"(".repeat(50_000)}ls${")".repeat(50_000)}`],
])("a %s line too large to check always asks (%#)", async (shell, command) => {
  expect(outcome(await commandEffects(command, shell, scopeOf(scratchFolder())))).toBe("asks");
});
