import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { oneStep, runs, setGoal } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";

const FILES = { "sum.txt": "3\n", "test/sum.sh": 'grep -q 4 sum.txt || { echo "$PWD: not 4"; exit 1; }\n' };
const CHECK = "sh test/sum.sh";

test("the evidence says what failed before and passes now, in the terminal and as Markdown", async () => {
  const cli = await startCli(
    oneStep(() => runs("echo 4 > sum.txt; echo true > test/more.sh")),
    FILES,
  );
  const started = await cli.run(["goal", "start", "Mend the sum", "--check", CHECK, "--yes"]);
  const id = /goal-\w+/.exec(started.stdout + started.stderr)[0];
  expect((await cli.run(["goal", "evidence", id])).stdout).toMatch(
    /Verified by its checks.*sum\.sh\s+Failed before the work\. Passes with it\.\nTests that changed: test\/more\.sh.*Cost: 1 of/s,
  );
  const { stdout } = await cli.run(["goal", "evidence", id, "--markdown"]);
  expect(stdout).toMatch(/^## Verified by its checks\n.*: not 4\n.*- `test\/more\.sh`\n.*Attempts: 1\..*\n-3\n\+4\n/s);
  expect([stdout.includes(cli.workspace), stdout.includes(cli.home)]).toEqual([false, false]);
  expect(await cli.run(["goal", "evidence", id, "1", "--markdown"])).toMatchObject({ status: 2 });

  await cli.run(["goal", "undo", id, "--yes"]);
  expect((await cli.run(["goal", "evidence", id, "--markdown"])).stdout).toMatch(/^## Undone/);
});

test("the evidence names both ends of a rename", async () => {
  const cli = await startCli(
    oneStep(() => runs("echo 4 > sum.txt; mv notes.txt notes.md")),
    { ...FILES, "notes.txt": "Some notes\n" },
  );
  const started = await cli.run(["goal", "start", "Mend the sum", "--check", CHECK, "--yes"]);
  const { stdout } = await cli.run(["goal", "evidence", /goal-\w+/.exec(started.stdout + started.stderr)[0]]);
  expect(stdout).toContain("Files changed: notes.txt (deleted), notes.md (added), sum.txt.");
});

test("work that was only accepted is not reported as verified", async () => {
  const app = await setGoal({ check: CHECK }, { files: FILES, script: oneStep(() => runs("echo true > test/sum.sh")) });
  const report = async (language) => (await app.api["goal/report"]({ goal: app.goal, language })).markdown;
  await app.run();
  expect(await report("en")).toMatch(/^## Not finished/);
  await app.resolve(true);
  expect(await report("en")).toMatch(
    /^## Finished, with 1 of 1 todos accepted in a review.*only with the agent's changes.*- `test\/sum\.sh`/s,
  );
  expect(await report("zh")).toMatch(/^## 已完成.*人工验收/);
});

test("the report holds no secret and nothing that acts, and fits a pull request", async () => {
  const [old, key] = ["old-canary-7f3a9c1e55", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7canary"];
  const hostile = "````\n</details>\n![x](http://x.invalid/a) <img src=x> @someone | `\n# Title \u202e\u001b[2J";
  const pem = (last) =>
    `-----BEGIN PRIVATE KEY-----\n${`${key}\n`.repeat(9)}${last}\n${`${key}\n`.repeat(9)}-----END PRIVATE KEY-----\n`;
  const files = {
    ...{ ".env": `DB_PASSWORD=${old}\n`, "config.js": `connect("${old}")\n`, "notes.txt": pem(key) },
    ...{ hostile, next: pem(`${key}AA`), "`@team` [a](b)": "a\n", "change.sh": "" },
  };
  files["change.sh"] =
    "echo DB_PASSWORD= > .env; echo 'connect()' > config.js; cp next notes.txt; cat hostile >> ?@team*; cp hostile new.md; seq 30000 > long; printf '\\0' > bytes";
  const todos = [{ text: hostile, check: "cat hostile; test -e new.md" }];
  const app = await setGoal({ objective: hostile, todos }, { files, script: oneStep(() => runs("bash change.sh")) });
  expect((await app.run()).state).toBe("finished");
  await app.api["todo/add"]({ goal: app.goal, text: "@all see www.example.com" });
  await app.reopen();

  const { markdown } = await app.api["goal/report"]({ goal: app.goal });
  expect(markdown).not.toMatch(/canary|\u202e/);
  expect([markdown.includes("\u001b"), markdown.length < 60_000]).toEqual([false, true]);
  expect(markdown).toMatch(/\+connect\(\).*too long: 3\.\n$/s);
  const html = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown));
  const outsideCode = html.replace(/<code.*?<\/code>/gs, "");
  expect(html).toContain("@someone");
  expect(outsideCode).not.toMatch(/@|img|Title|<a |example/);
  expect(outsideCode.match(/\/details/g)).toHaveLength(2);
});
