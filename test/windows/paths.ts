import assert from "node:assert/strict";
import { chmodSync, closeSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commandEffects } from "../../src/policy/command.ts";
import { mostSevere } from "../../src/policy/effects.ts";
import { pathEffects } from "../../src/policy/paths.ts";
import { COMMENT, encodedConfigs, fileTools } from "../files/support.ts";
import { scratchFolder } from "../support/folder.ts";

const FILES = { "src/Main.ts": "one\r\ntwo\r\n", ".env": "A=1", ".git/config": "", ".agent/note": "" };
const scratchArea = () => ({ workdir: scratchFolder(FILES), home: scratchFolder() });
const outcomeOf = (effects) => mostSevere(effects).reason?.code ?? "read";

test("this is Windows Node", () => assert.equal(process.platform, "win32"));

test("a file in the workspace is inside it, however it is spelled", () => {
  const scope = scratchArea();
  const whole = join(scope.workdir, "src", "Main.ts");
  const spellings = [whole, whole.toUpperCase(), whole.toLowerCase(), whole.replaceAll("\\", "/"), whole.slice(2)];
  for (const path of [...spellings, "src\\Main.ts", "SRC/main.TS", "new\\..\\src\\Main.ts"])
    assert.equal(outcomeOf(pathEffects(path, "read", scope)), "read", path);
});

test("parents, neighbours, other drives and devices are outside", () => {
  const scope = scratchArea();
  for (const path of ["..\\a", "src\\..\\..\\a", `${scope.workdir}2\\a`, "\\a", "Q:\\a", "Q:a", "\\\\.\\NUL"])
    assert.equal(outcomeOf(pathEffects(path, "read", scope)), "outside_workspace", path);
});

test("secrets, records and .git stay guarded under their other names", () => {
  const scope = scratchArea();
  const guarded = {
    secret_file: [".ENV", ".env.", ".env ", ".env::$DATA", "src\\..\\.env", ".aws\\credentials"],
    own_records: [".AGENT\\a", ".agent.\\a", ".agent \\a"],
    protected_folder: [".GIT\\config", ".git.\\hooks\\a"],
  };
  for (const [code, paths] of Object.entries(guarded))
    for (const path of paths) assert.equal(outcomeOf(pathEffects(path, "write", scope)), code, path);
});

test("the gate reads Windows paths in commands", async () => {
  const scope = scratchArea();
  const expected = {
    "Get-Content src\\Main.ts": "read",
    [`Get-Content '${scope.workdir.toUpperCase()}\\src\\Main.ts'`]: "read",
    "Get-Content .\\.ENV": "secret_file",
    "Get-Content ..\\a.txt": "outside_workspace",
    "Get-Content Q:\\a.txt": "outside_workspace",
    "Set-Content .AGENT\\note x": "own_records",
  };
  for (const [command, outcome] of Object.entries(expected))
    assert.equal(outcomeOf(await commandEffects(command, "powershell", scope)), outcome, command);
});

test("a file read under one spelling is edited under another, and keeps its name and line ends", async () => {
  const files = fileTools(FILES);
  await files.run("read_file", { path: "SRC\\MAIN.TS" });
  const { detail } = await files.run("write_file", { path: "src/main.ts", content: "one\n2\n" });
  assert.equal(detail.path, "src/Main.ts");
  assert.deepEqual([readdirSync(files.at("src")), files.disk("src/Main.ts")], [["Main.ts"], "one\r\n2\r\n"]);
});

test("long and Chinese paths are written, listed, found and deleted", async () => {
  const files = fileTools();
  const path = `${"folder-".repeat(20)}/${"deeper-".repeat(20)}/说明 书.txt`;
  await files.run("write_file", { path: path.replaceAll("/", "\\"), content: "needle\n" });
  assert.ok((await files.text("glob", { pattern: "**\\*.TXT" })).includes(path));
  assert.ok((await files.text("search", { pattern: "needle" })).includes(path));
  await files.run("delete_file", { path });
  assert.doesNotMatch(await files.text("list_dir", { path: join(path, "..") }), /说明/);
});

test("files in Windows encodings are read", async () => {
  const files = fileTools(encodedConfigs, { legacyEncoding: "gbk" });
  for (const path of Object.keys(encodedConfigs))
    assert.match(await files.text("read_file", { path }), RegExp(COMMENT));
});

test("a name that other Windows programs cannot open is refused", async () => {
  const files = fileTools();
  for (const path of ["nul", "src/CON.txt", "aux/a.txt", "COM1", "a.", "a ", "b./a", "a.txt:stream", "a?.txt"])
    await assert.rejects(files.run("write_file", { path, content: "x" }), /Windows does not allow/, path);
  assert.deepEqual(readdirSync(files.workspace), []);
  await files.run("write_file", { path: "console.auxiliary.txt", content: "x" });
});

test("a file that is read-only, or open in another program, is left whole, and the model is told why", async () => {
  const files = fileTools({ "a.txt": "old" });
  const edit = () => files.run("edit_file", { path: "a.txt", find: "old", replacement: "new" });
  await files.run("read_file", { path: "a.txt" });
  const held = openSync(files.at("a.txt"), "r");
  await assert.rejects(edit(), /open in another program/).finally(() => closeSync(held));
  chmodSync(files.at("a.txt"), 0o444);
  await assert.rejects(edit(), /read-only/).finally(() => chmodSync(files.at("a.txt"), 0o666));
  assert.deepEqual([readdirSync(files.workspace), files.disk("a.txt")], [["a.txt"], "old"]);
});
