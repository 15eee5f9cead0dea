import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openGoalStore } from "../../src/goals/index.ts";
import { claims, oneStep, runs } from "../goals/support.ts";
import { type BrowserScene, openWindow } from "../support/browser.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, fails, stalls } from "../support/model.ts";

const FILES = { "sum.txt": "3\n", "test/sum.sh": "grep -q 4 sum.txt\n" };
const CHECK = "sh test/sum.sh";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const reaches = (page: Page, state: string) => page.locator(".goal-header output", { hasText: state }).waitFor();

async function openGoal(draft: object, scene: BrowserScene) {
  const window = await openWindow({ files: FILES, ...scene });
  const { id: goal } = await window.api["goal/create"]({ objective: "Ship it", workspace: window.workspace, ...draft });
  await window.page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await press(window.page, "Start");
  return { ...window, goal, status: () => window.api["goal/status"]({ goal }) };
}

async function fromMenu(page: Page, name: string) {
  await press(page, "Actions for this goal");
  await page.getByRole("menuitem", { name }).click();
}

test("the grant shows each check's result as it arrives, and the tests can be changed at any time", async () => {
  const checks = [CHECK, "true", "no-such-program", "sleep 600"];
  const { page, status, model } = await openGoal({ todos: checks.map((check) => ({ text: check, check })) }, {});
  const before = region(page, "The checks, on your files before any work");
  await before.getByText(/no-such-program.*not found/).waitFor();
  expect(await before.innerText()).toMatch(/sum\.sh\s+Fails.*true\s+Already passes.*Cannot run.*sleep 600\s+Running/s);
  expect(await page.getByLabel("Tests", { exact: true }).inputValue()).toContain("__tests__");
  await press(page, "Cancel");

  for (const [typed, saved] of [
    ["qa/**", "qa/**"],
    ["", "__tests__"],
  ]) {
    await fromMenu(page, "Which files are tests");
    await page.getByLabel("Tests", { exact: true }).fill(typed);
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await status()).tests[0]).toContain(saved);
  }
  expect(model.requests).toEqual([]);
});

test("a review says why and shows the changed test, and its note stays in the evidence", async () => {
  const script = [runs("echo 'grep -q 3 sum.txt' > test/sum.sh"), claims, stalls()];
  const { page } = await openGoal({ check: CHECK }, { script });
  await press(page, "Grant and start");
  const card = page.getByRole("group", { name: "Review this work" });
  await card.locator(".diff-added", { hasText: "grep -q 3" }).waitFor();
  expect(await card.innerText()).toMatch(/only with the agent's changes to the tests: test\/sum\.sh/);
  expect(await card.locator(".gate-report").innerText()).not.toContain("grep");
  await page.getByLabel("Note for the agent").fill("Leave the test alone");
  await press(page, "Send back");
  await page.getByRole("button", { name: /You sent it back/ }).click();
  await page.getByText("You wrote: “Leave the test alone”").waitFor();
});

test("what is proved is shown and copied as Markdown, and after an undo nothing looks verified", async () => {
  const script = [runs("echo 4 > sum.txt; echo true > test/more.sh"), claims];
  const context = { permissions: ["clipboard-read", "clipboard-write"] };
  const { page, workspace } = await openGoal({ check: CHECK }, { script, context });
  await press(page, "Grant and start");
  await reaches(page, "Finished");
  const proof = region(page, "What is proved");
  expect(await proof.innerText()).toMatch(
    /Verified by its checks.*Failed before the work\. Passes with it.*test\/more\.sh/s,
  );
  expect(await region(page, "Next action, budget and quota").innerText()).toContain(workspace);
  await press(page, "Copy as Markdown");
  await proof.getByText("Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^## Verified.*\n\+4\n/s);

  await press(page, "Undo the goal");
  await page.getByRole("dialog").getByRole("button", { name: "Undo the goal" }).click();
  await reaches(page, "Undone");
  await region(page, "Checks and evidence").getByText("since undone").first().waitFor();
  expect(await page.locator('.goal-work :is(.tone-verified, [data-tone="verified"])').count()).toBe(0);
});

test("a protection is lifted from its gate, the budget card gives amounts, and Back from a diff returns to the goal", async () => {
  const script = oneStep(() => calls("write_file", { path: "sum.txt", content: "4\n" }));
  const draft = { check: CHECK, protect: ["sum.txt"], isolate: false, budget: { attempts: 1 } };
  const { page, api, goal } = await openGoal(draft, { script });
  await press(page, "Grant and start");
  await page
    .getByRole("group", { name: "Lift the protection?" })
    .getByText(/sum\.txt, which you protect/)
    .waitFor();
  await press(page, "Lift it");
  await page.getByText("Attempts: 1 used of 1. Going on raises it to 2.").waitFor();
  await api["goal/budget"]({ goal, cost: 0.0001 });
  await page.getByText(/\$0\.\d+ used of \$0\.0001/).waitFor();
  await fromMenu(page, "Change the objective");
  await page.getByLabel("Objective", { exact: true }).fill("Ship it\nwith care");
  await press(page, "Save");
  await page.locator(".goal-objective", { hasText: "with care" }).waitFor();
  await page
    .getByRole("button", { name: /Asked you/ })
    .last()
    .click();
  await page.getByText("You chose: Lift it").waitFor();
  await press(page, "Changes");
  await press(page, "Back to the goal");
  await reaches(page, "Needs you");
});

test("a fault's card says its cause in words, and a monitor's times can be edited", async () => {
  const todos = [{ text: "Watch", check: "true", every_minutes: 60 }, { text: "Work" }];
  const { page, status } = await openGoal({ todos }, { script: () => fails(401) });
  await press(page, "Grant and start");
  await page
    .getByRole("group", { name: "The goal cannot go on" })
    .getByText("The service refused the API key.")
    .first()
    .waitFor();
  expect(await page.locator(".goal-work").innerText()).not.toContain("bad_key");
  await press(page, "Edit “Watch”");
  await page.getByLabel("Monitor: minutes between runs").fill("5");
  await press(page, "Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await status()).todos[0].monitor).toEqual({ every_minutes: 5 });
});

test("New goal browses for a folder", async () => {
  const folder = scratchFolder();
  const { page } = await openWindow();
  await page.getByRole("navigation").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+G");
  await page.getByRole("main").getByRole("button", { name: "New goal" }).click();
  await page.getByLabel("Objective").fill("Elsewhere");
  await press(page, "Browse…");
  await page.getByLabel("Folder path").fill(folder);
  await press(page, "Open this folder");
  await page.getByRole("combobox").getByText(folder).waitFor();
  await press(page, "Create");
  await page.getByRole("dialog", { name: "Standing grant" }).getByText(folder).waitFor();
});

test("with over 200 attempts the timeline says what it leaves out, and its last bar opens its evidence", async () => {
  let goal = "";
  const { page } = await openWindow({
    async prepare({ api, home, workspace }) {
      ({ id: goal } = await api["goal/create"]({ objective: "Ship it", workspace }));
      const store = await openGoalStore(home);
      store.transaction(() => {
        for (let id = 1; id <= 230; id++) {
          const shared = { goal, key: `k${id}`, outcome: "check_failed" };
          const times = { began_at: id * 1000, turn_ended_at: id * 1000 + 400, ended_at: id * 1000 + 900 };
          store.attempts.add({
            ...shared,
            ...times,
            action: "work",
            turn: { number: id, agent: "main" },
            evidence: id,
          });
          store.evidence.add({ ...shared, id, attempt: id, standing: "failed", summary: `Failure ${id}.`, at: id });
        }
      });
      store.close();
    },
  });
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await page.getByText("The first 30 are not drawn.").waitFor();
  await page.getByRole("button", { name: /^Attempt 230 · Check failed/ }).click();
  await page.getByRole("dialog").getByText("Failure 230.").waitFor();
});
