import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { says } from "../support/model.ts";

test("a folder, a model and a task lead to the first answer", async () => {
  const { page, model, workspace } = await openWindow({ firstRun: true, script: [says("It is an empty folder.")] });
  await page.getByRole("button", { name: "Browse…" }).click();
  await page.getByLabel("Folder path").fill(workspace);
  await page.getByRole("button", { name: "Open this folder" }).click();

  await page.getByRole("combobox", { name: "Service" }).click();
  await page.getByRole("option", { name: "Other" }).click();
  await page.getByLabel("Base URL").fill(model.url);
  await page.getByLabel("Model", { exact: true }).fill("scripted");
  await page.keyboard.press("Enter");

  const task = page.getByRole("textbox", { name: "Give it a task" }).and(page.locator(":focus"));
  await task.fill("What is");
  await task.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await task.pressSequentially(" here?");
  await task.press("Enter");
  await page.getByText("It is an empty folder.").first().waitFor();
  expect(model.requests[0]?.messages.at(-1)?.content).toBe("What is here?");
});

test("the demo is labelled as scripted, needs no model, and speaks the window's language", async () => {
  const { page, home, next } = await openWindow({ firstRun: true });
  await page.getByText("Scripted: no real model").waitFor();
  await page.getByRole("button", { name: "中文" }).click();
  await page.getByRole("button", { name: "试试演示" }).click();
  await page.getByText("这个演示的模型是预设脚本").first().waitFor();
  expect((await next("need")).need.kind).toBe("approval");
  expect(existsSync(join(home, "config.json"))).toBe(false);
});

test("a broken config.json shows its message, and the steps go on once it is mended", async () => {
  const { page, home } = await openWindow({
    firstRun: true,
    prepare: ({ home }) => writeFileSync(join(home, "config.json"), '{"profiles": '),
  });
  const alert = page.getByRole("main").getByRole("alert");
  expect(await alert.innerText()).toContain(join(home, "config.json"));
  writeFileSync(join(home, "config.json"), "{}");
  await page.getByRole("button", { name: "Read it again" }).click();
  await alert.waitFor({ state: "detached" });
});

test("a reload after choosing the folder comes back to the model, which can be left for later", async () => {
  const { page, workspace } = await openWindow({ firstRun: true });
  await page.getByRole("button", { name: "Browse…" }).click();
  await page.getByLabel("Folder path").fill(workspace);
  await page.getByRole("button", { name: "Open this folder" }).click();
  await page.getByLabel("Base URL").waitFor();
  await page.reload();
  await page.getByLabel("Base URL").waitFor();
  await page.getByTitle(workspace).waitFor();
  await page.getByRole("button", { name: "Later" }).click();
  await page.getByRole("navigation", { name: "Sessions" }).waitFor();
});
