import { expect, test } from "vitest";
import { applyUndo, previewUndo } from "../../src/workspace/undo/undo.ts";
import { bash, commandTurn, read, scratchScope, shellTurn } from "./support.ts";

/** On `main`, with a branch `feat` that conflicts with it. */
async function repository() {
  const scope = scratchScope({ f: "base\n" });
  const sh = async (line) => (await bash(scope.workspace, line)).stdout;
  await sh(`git init -qb main; git config user.name A; git config user.email a@example.com; git add -A; git commit -qm base
    git switch -qc feat; echo feat | tee f g; git add -A; git commit -qm feat
    git switch -q main; echo main > f; git commit -qam main; git tag -am rel rel`);
  const state = () =>
    sh("git status -b --porcelain=2; git for-each-ref; git stash list; ls .git/MERGE_HEAD 2>&1; ls; cat *");
  return { scope, sh, state };
}

test.each([
  ["git merge feat || true", ["index", "operation"]],
  ["echo new > f; git commit -qam new", ["branch", "index"]],
  ["git commit -q --allow-empty -m empty", ["branch"]],
  ["git switch -qc other; touch new; git add new", ["head", "branch", "index"]],
  ["git switch -q --detach feat", ["head", "index"]],
  ["echo new > f; git stash -q", ["stashes"]],
  ["git tag -d rel; git branch -f feat main", ["branch", "tag"]],
  ["git update-ref -d refs/heads/feat; git branch feat/新", ["branch", "branch"]],
  ["git pack-refs --all; git tag -f rel feat", ["tag"]],
  ["git checkout -qB feat", ["head", "branch"]],
])("after %s the repository is put back, and that can be taken back", async (line, parts) => {
  const { scope, state } = await repository();
  const before = await state();
  await shellTurn(scope, "t1", line);
  const after = await state();

  expect((await previewUndo(scope)).repository.changes.map(({ part }) => part)).toEqual(parts);
  const { undo_id } = await applyUndo(scope);
  expect(await state()).toBe(before);
  expect((await applyUndo(scope)).turn_ids).toEqual([]);
  await applyUndo(scope, { turn_id: undo_id });
  expect(await state()).toBe(after);
});

test("a merge that the person has resolved stays whole and can be finished", async () => {
  const { scope, sh } = await repository();
  await shellTurn(scope, "t1", "git merge feat || true; touch notes");
  await sh("echo resolved > f");

  const report = await applyUndo(scope);
  expect(report).toMatchObject({ restored: [{ path: "notes" }], repository: { kept: "files_kept" } });
  expect(report.conflicts).toEqual([
    { path: "f", why: "changed_since" },
    { path: "g", why: "merging" },
  ]);
  await sh("git commit -qam merged");
  expect(await sh("git show HEAD:f HEAD:g; git log -1 --format=%s HEAD^2")).toBe("resolved\nfeat\nfeat\n");
});

test.each([
  ["git merge feat || true", "echo resolved > f"],
  ["git cherry-pick feat || true", "echo resolved > f"],
  ["git mv f 新名", "echo mine >> 新名"],
])("after %s and %s nothing is undone by halves, and force undoes it all", async (line, edit) => {
  const { scope, sh, state } = await repository();
  const before = await state();
  await shellTurn(scope, "t1", line);
  await sh(edit);
  const edited = await state();

  expect(await applyUndo(scope)).toMatchObject({ restored: [], repository: { kept: "files_kept" } });
  expect(await state()).toBe(edited);
  await applyUndo(scope, { force: true });
  expect(await state()).toBe(before);
});

test("a rename that git does not know of is left whole, and does not hold up the repository", async () => {
  const { scope, sh } = await repository();
  await sh("echo draft > old");
  await shellTurn(scope, "t1", "mv old new; echo staged > f; git add f");
  await sh("echo mine >> new");

  expect((await applyUndo(scope)).conflicts).toContainEqual({ path: "old", why: "renamed" });
  expect(await sh("git status --porcelain; cat new")).toBe("?? new\ndraft\nmine\n");
});

test("a stash that the turn popped is there again", async () => {
  const { scope, sh, state } = await repository();
  await sh("echo one > f; git stash -q; echo two > f; git stash -q");
  const before = await state();
  await shellTurn(scope, "t1", "git stash pop -q");
  await applyUndo(scope);
  expect(await state()).toBe(before);
});

test("a repository that has moved since is kept, and the commands that are given close the merge", async () => {
  const { scope, sh, state } = await repository();
  const before = await state();
  await shellTurn(scope, "t1", "git merge feat || true");
  await sh("git add f");

  const { repository: report } = await applyUndo(scope, { force: true });
  expect([report.kept, read(scope, "f")]).toEqual(["moved", "main\n"]);
  await sh(report.commands.join("\n"));
  expect(await state()).toBe(before);
});

test("the person's commit on top of the turn's is kept, and no command that would drop it is given", async () => {
  const { scope, sh } = await repository();
  await shellTurn(scope, "t1", "echo new > f; git commit -qam agent");
  await sh("git commit -q --allow-empty -m mine");
  const { repository: report } = await applyUndo(scope, { force: true, include: "all" });
  expect([report.kept, await sh("git log -1 --format=%s")]).toEqual(["moved", "mine\n"]);
  expect(report.commands.join()).not.toContain("reset");
});

test("a commit made while a long command ran is kept unless it is chosen, and looking changes nothing", async () => {
  const { scope, sh } = await repository();
  expect((await shellTurn(scope, "t0", "touch f; git status")).repository).toBeUndefined();
  await commandTurn(scope, "t1", "true", { during: "git commit -q --allow-empty -m mine" });
  expect((await applyUndo(scope)).repository.kept).toBe("meanwhile");
  expect(await sh("git log -1 --format=%s")).toBe("mine\n");
  await applyUndo(scope, { include: [".git"] });
  expect(await sh("git log -1 --format=%s")).toBe("main\n");
});

test("the commands that are given reverse the turn's commits under the person's, and put back its tag", async () => {
  const { scope, sh } = await repository();
  await shellTurn(scope, "t1", "git rm -q f; echo new > n; git add n; git commit -qm agent; git tag -d rel");
  await sh("echo mine > m; git add m; git commit -qm mine");
  await sh((await applyUndo(scope)).repository.commands.join(" && "));
  expect(await sh("git status -s; git diff --name-only rel HEAD; git log -1 --format=%s HEAD^")).toBe("m\nmine\n");
});

test("undoing a commit that was pushed says that the remote keeps it", async () => {
  const { scope, sh } = await repository();
  await sh(
    `git init -q --bare '${scope.home}/remote'; git remote add origin '${scope.home}/remote'; git push -q origin main feat`,
  );
  await shellTurn(scope, "t1", "echo new > f; git commit -qam agent");
  expect((await previewUndo(scope)).repository.pushed).toBeUndefined();
  await sh("git push -q origin main");
  expect((await applyUndo(scope)).repository.pushed).toEqual(["origin/main"]);
});

test("a commit in another working tree is not the turn's", async () => {
  const { scope, sh } = await repository();
  await sh(`git worktree add -q '${scope.home}/other' feat`);
  const changes = await shellTurn(scope, "t1", `git -C '${scope.home}/other' commit -q --allow-empty -m theirs`);
  expect(changes.repository).toBeUndefined();
});
