import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createShell } from "../../src/session/index.ts";
import { COMMIT_ALL, laneAt, sh, text } from "../copies/support.ts";
import { runs } from "../goals/support.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const SECRET = "tok_9f8e7d6c5b4a39281706";

test("commands, file tools, the policy and the prompt all see the lane at the workspace's path", async () => {
  const script = [];
  const files = { "a.txt": "old\n", ".env": `API_TOKEN=${SECRET}\n`, "AGENTS.md": "Be brief." };
  const app = await startSession((_, index) => script[index], { files });
  const { workspace, home } = app;
  sh(workspace, `ln -s '${workspace}/a.txt' link; ${COMMIT_ALL}`);
  const lane = await laneAt({ workspace, home, owner: "test" }, "a");
  script.push(
    runs(
      `pwd; echo "lane $LONGHAUL_LANE"; echo new > '${workspace}/a.txt'; git commit -qam new; node -p 'fs.readFileSync(".e"+"nv","utf8")'`,
    ),
    batch(
      ["read_file", { path: join(workspace, "link") }],
      ["write_file", { path: join(workspace, "b.txt"), content: "b" }],
    ),
    runs(`cat ${workspace}/b.* && echo c > /tmp/c && node -e 'fs.writeFileSync(".gi"+"t/config","")'`),
    calls("read_file", { path: join(home, "config.json") }),
    says("Done."),
  );
  expect((await app.turn("Go", { lane, allowWrites: true })).reason).toBe("completed");

  const results = app.results().map(({ content }) => content);
  expect(results[0]).toContain(`${workspace}\nlane ${lane.number}\nAPI_TOKEN=[masked secret`);
  expect(results[1]).toContain("new");
  expect(results[3]).toMatch(/^b.*EROFS/s);
  expect(app.results()[4].synthetic).toBeDefined();
  const sent = JSON.stringify(app.model.requests);
  expect([sent.includes(lane.path), sent.includes(SECRET), sent.includes("Be brief.")]).toEqual([false, false, true]);
  expect([text(lane.path, "b.txt"), sh(lane.path, "git log -1 --format=%s")]).toEqual(["b", "new"]);
  expect([app.read("a.txt"), sh(workspace, "git status -s; git log --format=%s")]).toEqual(["old\n", "first"]);
  app.expectAccounted();
});

test.each(["repository", "worktree"])("in a subfolder of a %s, git uses the lane's repository", async (kind) => {
  const main = scratchFolder({ "app/a.txt": "a\n", "top.txt": "t\n" });
  sh(main, COMMIT_ALL);
  const top = kind === "worktree" ? join(scratchFolder(), "tree") : main;
  if (top !== main) sh(main, `git worktree add -q '${top}'`);
  const owner = { workspace: join(top, "app"), home: scratchFolder(), owner: "test" };
  const lane = await laneAt(owner, "a");
  const shell = createShell({ workdir: owner.workspace, home: owner.home });
  const line = "echo b > a.txt; git commit -qam b; git show --name-status --format=; cat ../top.txt; touch ../new";
  const outcome = await shell.run(line, { config: {}, signal: new AbortController().signal, timeoutMs: 20_000, lane });
  await shell.close();
  expect(outcome.text).toMatch(/^M\tapp\/a.txt\nt\n.*Read-only/);
  expect([sh(top, "git status -s; git log --all --format=%s"), existsSync(join(top, "new"))]).toEqual(["first", false]);
  expect((await lane.capture()).commit).toMatch(/^\w{40}$/);
});
