import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cardOf } from "../../src/connectors/lark/text.ts";
import { runCheck } from "../../src/goals/checks/run.ts";
import { createSecrets } from "../../src/policy/secrets/secrets.ts";
import { configSchema } from "../../src/protocol/config.ts";
import { Output } from "../../src/session/shell/output.ts";
import { createShell } from "../../src/session/shell/shell.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";
import { githubToken, madeUp, ownEnvironment, privateKey } from "../support/secrets.ts";
import { startSession } from "../support/session.ts";

const approve = () => ({ allow: true });
const shell = (command: string) => calls("shell", { command });
const read = (path: string, range = {}) => calls("read_file", { path, ...range });

/** Neither the model nor any file of the session got twelve characters in a row of any of them. */
function expectNoLeak(app, secrets: string[]) {
  const files = readdirSync(app.session.folder, { recursive: true, withFileTypes: true }).filter((file) =>
    file.isFile(),
  );
  const all = [...app.model.bodies, ...files.map((file) => readFileSync(join(file.parentPath, file.name)))].join();
  expect(secrets.flatMap((secret) => secret.match(/.{12}/g)).filter((piece) => all.includes(piece))).toEqual([]);
}

test("commands get the environment's secrets, and what they print of them is masked, clipped or not", async () => {
  const [key, token, password, pip] = [`sk-${madeUp("key")}`, githubToken("env"), madeUp("db", 12), madeUp("pip", 12)];
  ownEnvironment(
    { OPENAI_API_KEY: key, GITHUB_TOKEN: token, DATABASE_URL: `postgres://app:${password}@db/app` },
    { ".config/pip/pip.conf": `[global]\nindex-url = https://me:${pip}@pypi.corp.net/simple\n` },
  );
  const script = [
    shell("env | sort"),
    shell("node -p process.env"),
    shell("cut -d: -f3 ~/.config/pip/pip.conf"),
    shell('seq 20000; echo "$OPENAI_API_KEY" | tee got.txt; seq 20000'),
  ];
  const app = await startSession([...script, says("Done.")], { approve });
  await app.turn("go", { allowWrites: true });

  expectNoLeak(app, [key, token, password, pip]);
  expect(app.results()[0].content).toContain("DATABASE_URL=postgres://app:[masked secret: DATABASE_URL]@db/app");
  expect(app.results()[3].clipped).toBe(true);
  expect(app.read("got.txt")).toBe(`${key}\n`);
});

test("a remote's token, an MCP list and a service account are masked in reads that nobody approves", async () => {
  ownEnvironment();
  const [remote, server, own, { pem, body }] = [
    madeUp("remote"),
    madeUp("server", 12),
    madeUp("own", 12),
    privateKey(),
  ];
  const files = {
    ".mcp.json": JSON.stringify({ mcpServers: { a: { command: "a", env: { A_TOKEN: server } } } }),
    "service-account.json": JSON.stringify({ project_id: "shop", private_key: pem }, null, 2),
    "notes.txt": `ours is ${own}`,
  };
  const config = { mcpServers: { b: { command: "b", disabled: true, env: { B_KEY: own } } } };
  const script = [shell("git remote -v"), shell("cat .mcp.json service-account.json notes.txt"), says("Done.")];
  const app = await startSession(script, { files, config });
  execFileSync("sh", ["-c", `git init -q && git remote add origin https://me:${remote}@git.corp.net/a.git`], {
    cwd: app.workspace,
  });
  await app.turn("go");

  expectNoLeak(app, [remote, server, own, ...body]);
  expect(app.results().map(({ content }) => content)).toEqual([
    expect.stringContaining("@git.corp.net/a.git"),
    expect.stringContaining('"project_id": "shop"'),
  ]);
});

test("a search through secret files runs unasked, and shows their plain settings but no secret", async () => {
  ownEnvironment();
  const secrets = ["env", "wide", "yaml", "raw"].map((seed) => madeUp(seed, 12));
  const { pem, body } = privateKey();
  const files = {
    ".env": `MODE=production\r\nDB_PASSWORD=postgres\r\nTOKEN=${secrets[0]}\r\n`,
    "dist/.env": Buffer.from(`\ufeffMODE=test\r\nTOKEN=${secrets[1]}\r\n`, "utf16le"),
    "vendor/a/secrets.yml": `stripe: ${secrets[2]}`,
    "build/master.key": secrets[3],
    "build/tls.pem": pem,
  };
  const app = await startSession([shell("grep -rn . ."), shell("grep -rh . ."), says("Done.")], { files });
  await app.turn("go");

  expectNoLeak(app, [...secrets, ...body]);
  for (const { content } of app.results()) {
    expect(content).toContain("MODE=production");
    expect(content).toContain("DB_PASSWORD=[masked secret: DB_PASSWORD]");
  }
});

test("a page or a search that cuts through a token or a key shows no part of it", async () => {
  ownEnvironment();
  const tokens = Array.from({ length: 200 }, (_, index) => githubToken(`page ${index}`));
  const { pem, body } = privateKey();
  const files = {
    "long.txt": `see ${tokens.join(" ")}`,
    "cut.txt": `see ${"a ".repeat(134)}${tokens[0]}`,
    deploy: pem,
  };
  const script = [read("long.txt"), calls("search", { pattern: "see" }), read("deploy", { offset: 4, limit: 3 })];
  const app = await startSession([...script, says("Done.")], { files, config: { maxReadChars: 4010 } });
  await app.turn("go");

  expectNoLeak(app, [...tokens, ...body]);
  for (const { content } of app.results()) expect(content).toContain("[masked secret");
});

test("a background command's token that has half arrived waits for its other half", async () => {
  const token = githubToken("background");
  const output = new Output();
  const take = async (printed: string) => {
    output.add(Buffer.from(printed));
    return (await output.take({ more: true, legacyEncoding: undefined })).text;
  };
  expect(await take(`using ${token.slice(0, 20)}`)).toBe("using ");
  expect(await take(`${token.slice(20)}\nport 3000`)).toBe(`${token}\nport 3000`);
});

test("the last words of a background command are masked, for the model and where they are kept", async () => {
  ownEnvironment();
  const [known, shaped] = [madeUp("last words", 20), githubToken("last words")];
  const files = {
    ".env": `DB_PASSWORD=${known}`,
    "run.sh": `until [ -e go ]; do sleep 0.1; done; echo ${known} ${shaped}`,
  };
  const script = [calls("shell", { command: "sh run.sh", background: true })];
  const app = await startSession(script, { files, approve });
  await app.turn("go");
  writeFileSync(join(app.workspace, "go"), "");
  await expect.poll(app.session.background, { timeout: 20_000 }).toEqual([]);
  await app.turn("And now?");

  expectNoLeak(app, [known, shaped]);
  expect(app.model.requests.at(-1).messages.at(-2).content).toMatch(/exit code 0.*masked secret/s);
});

test("standing instructions and skills are masked, and the person's own answer is not", async () => {
  ownEnvironment();
  const [known, shaped, typed] = [madeUp("known", 12), githubToken("shaped"), githubToken("typed")];
  const files = {
    ".env": `DB_PASSWORD=${known}`,
    "AGENTS.md": `Log in with ${known} or ${shaped}.`,
    ".agents/skills/ship/SKILL.md": `---\nname: ship\ndescription: Ships with ${shaped}\n---\nUse ${known}.`,
  };
  const script = [calls("ask_user", { question: "Which token?" }), says("Done.")];
  const app = await startSession(script, { files, answer: () => typed });
  await app.turn("/ship it");

  expectNoLeak(app, [known, shaped]);
  expect(app.model.bodies[0]).toContain("Use [masked secret: DB_PASSWORD].");
  expect(app.model.bodies[1]).toContain(typed);
});

test("a goal's check leaves no secret in its output or its evidence", async () => {
  ownEnvironment();
  const workspace = scratchFolder({ ".env": `DB_PASSWORD=${madeUp("check", 12)}`, log: githubToken("check") });
  const shell = createShell({ workdir: workspace, home: scratchFolder() });
  onTestFinished(() => shell.close());
  const setting = { shell, config: configSchema.parse({}), signal: new AbortController().signal };
  const { output, result } = await runCheck("cut -d= -f2 .env log", {
    goal: { workspace, check_minutes: 1 },
    ...setting,
  });

  expect(output).toBe("[masked secret: DB_PASSWORD]\n[masked secret: GITHUB_TOKEN]\n");
  expect(result.tail).toBe(output.trim());
});

test("a card for Lark is masked", () => {
  ownEnvironment({ DEPLOY_TOKEN: madeUp("deploy") });
  createSecrets(scratchFolder({ ".env": "DB_PASSWORD=password" }));
  const text = `DB_PASSWORD=password\n${madeUp("deploy")} ${githubToken("card")}`;
  expect(JSON.stringify(cardOf({ key: "k", title: "Allow?", text, choices: [] }))).toContain(
    "DB_PASSWORD=[masked secret: DB_PASSWORD]\\n[masked secret: DEPLOY_TOKEN] [masked secret: GITHUB_TOKEN]",
  );
});

test("the model can edit code beside weak passwords, around a mask, and text about masks, but cannot write a mask", async () => {
  ownEnvironment();
  const token = githubToken("edit");
  const files = {
    ".env": "DB_PASSWORD=password\nPOSTGRES_PASSWORD=postgres",
    "a.js": `user.password_hash;\nconnect("${token}", 1);`,
    "doc.md": "It shows [masked secret: TOKEN].",
  };
  const edit = (path: string, find: string, replacement: string) => calls("edit_file", { path, find, replacement });
  const script = [
    read("a.js"),
    edit("a.js", "user.password_hash", "user.password_digest"),
    edit("a.js", '", 1)', '", 2)'),
    read("doc.md"),
    edit("doc.md", "shows [masked secret: TOKEN]", "prints [masked secret: TOKEN]"),
    calls("write_file", { path: "a.js", content: 'connect("[masked secret: GITHUB_TOKEN]", 3);' }),
    says("Done."),
  ];
  const app = await startSession(script, { files, approve });
  await app.turn("go");

  expect(app.results()[0].content).toBe('user.password_hash;\nconnect("[masked secret: GITHUB_TOKEN]", 1);');
  expect(app.read("a.js")).toBe(`user.password_digest;\nconnect("${token}", 2);`);
  expect(app.read("doc.md")).toBe("It prints [masked secret: TOKEN].");
});
