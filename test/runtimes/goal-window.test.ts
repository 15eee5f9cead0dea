import { expect, test } from "vitest";
import { CHECK_SCRIPT, claims, runs, solves } from "../goals/support.ts";
import { openWindow } from "../support/browser.ts";
import { withRuntimes } from "./support.ts";

test.each([
  ["pi", "Pi"],
  ["dsh", "dsh"],
])("a goal made in the window runs on %s until its check passes", async (runtime, name) => {
  const { page, api } = await openWindow({
    files: { "check.sh": CHECK_SCRIPT },
    script: [runs("echo wrong > answer.txt"), claims, solves, claims],
    prepare: ({ home }) => withRuntimes(home),
  });
  page.setDefaultTimeout(120_000);
  await page.getByRole("navigation").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+G");
  await page.getByRole("main").getByRole("button", { name: "New goal" }).click();
  await page.getByLabel("Objective").fill("Find the answer");
  await page.getByLabel("Check", { exact: true }).fill("sh check.sh");
  await page.getByText("Todos, agents and more").click();
  await page.getByRole("radio", { name: new RegExp(`^${name}`) }).check();
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByRole("button", { name: "Grant and start" }).click();

  await page.locator(".goal-header output", { hasText: "Finished" }).waitFor();
  await page.getByRole("complementary").getByText(`${name} · scripted`).waitFor();
  const textOf = (name: string) => page.getByRole("region", { name }).innerText();
  expect(await textOf("Checks and evidence")).toMatch(/Verified.*Attempt 2.*Check failed.*Attempt 1/s);
  expect(await textOf("Files changed")).toMatch(/answer\.txt\s+Added/);
  expect(await api["session/list"]({})).toMatchObject([{ runtime }]);
});
