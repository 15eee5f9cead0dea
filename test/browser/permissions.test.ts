import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const write = (path: string) => calls("write_file", { path, content: "text" });

test("a plan is refined by a reply, and one double click accepts it once", async () => {
  const script = [write("early.txt"), says("Plan A."), says("Plan B."), write("a.txt")];
  const { page, box, say, button, transcript, workspace, model } = await openChat({ script });
  await box.press("Shift+Tab");
  await button("Mode: Plan").waitFor();
  await say("Plan it");
  await transcript.getByText("Refused in plan mode").waitFor();
  await button("Accept plan").click({ trial: true });

  await box.fill("Shorter");
  expect(await button("Accept plan").isDisabled()).toBe(true);
  await box.press("ControlOrMeta+Shift+Enter");
  await say("Shorter");
  await transcript.getByText("Plan B.").waitFor();
  await button("Accept plan").dblclick();

  await transcript.getByText("Done.").waitFor();
  await button("Mode: Ask").waitFor();
  expect(["early.txt", "a.txt"].map((name) => existsSync(join(workspace, name)))).toEqual([false, true]);
  expect(await transcript.getByText("Go ahead with the plan.").count()).toBe(1);
  expect(model.requests).toHaveLength(5);
  await page.keyboard.press("ControlOrMeta+Shift+L");
  await page.getByRole("tab", { name: "Trace" }).click();
  await page.getByRole("tree").getByText("Mode", { exact: true }).first().waitFor();
});

test("an answer from another mode is no plan, and a key accepts a plan in the person's language", async () => {
  const { page, box, say, button, transcript } = await openChat({
    script: [says("Hello."), says("A plan.")],
    context: { locale: "zh-CN" },
  });
  await say("Hi");
  await transcript.getByText("Hello.").waitFor();
  await button("模式：询问").click();
  await page.getByRole("menuitemradio", { name: /^计划/ }).click();
  await button("模式：计划").waitFor();
  expect(await button("接受计划").count()).toBe(0);

  await say("Plan it");
  await button("接受计划").click({ trial: true });
  await box.press("ControlOrMeta+Shift+Enter");
  await transcript.getByText("按计划进行。").waitFor();
});

test("tabbing back through the message box changes no mode, and the palette does during a turn", async () => {
  const script = [calls("ask_user", { question: "Ready?", options: ["Yes"] }), write("a.txt")];
  const { page, box, say, button, transcript, workspace } = await openChat({ script });
  await box.press("Tab");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  expect(await box.evaluate((element) => element === document.activeElement)).toBe(false);

  await say("Write it");
  await button("Yes").waitFor();
  await button("Mode: Ask").waitFor();
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("option", { name: /^Auto mode/ }).click();
  await button("Mode: Auto").waitFor();
  await button("Yes").click();
  await transcript.getByText("Done.").waitFor();
  expect(existsSync(join(workspace, "a.txt"))).toBe(true);
});

test("Always allow saves the rule that it shows, and the settings remove it", async () => {
  const run = calls("shell", { command: "npm test" });
  const { page, say, button, transcript, api, workspace } = await openChat({
    script: [run, says("Once."), run],
    files: { "package.json": '{ "scripts": { "test": "echo ok" } }' },
  });
  await say("Test it");
  await button("Always allow npm test in this folder").click();
  await transcript.getByText("Once.").waitFor();
  await say("Again");
  await transcript.getByText("Allowed by a rule").waitFor();

  await page.keyboard.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "Permissions" }).click();
  await button("Remove npm test").click();
  await button("Remove npm test").waitFor({ state: "detached" });
  expect(await api["policy/rules"]({ workspace })).toEqual([]);
});

test("a read of another folder does not speak of losses, and offers to add the folder", async () => {
  const library = scratchFolder({ "a.txt": "text" });
  const { page, say, button, transcript, api, workspace } = await openChat({
    script: [calls("read_file", { path: join(library, "a.txt") })],
  });
  await say("Read it");
  await page.getByText("It only reads.").waitFor();
  expect(await page.getByText(/cannot undo|Undo does not|Undo cannot/).count()).toBe(0);
  await button(/as part of this workspace.*reading and changing/).click();
  await transcript.getByText("Done.").waitFor();
  expect(await api["policy/rules"]({ workspace })).toEqual([{ kind: "folder", path: realpathSync(library) }]);
});

test("the settings add rules and folders, explain a refusal, and show what was saved elsewhere", async () => {
  const { page, box, button, api, workspace } = await openChat({ context: { locale: "zh-CN" } });
  const library = scratchFolder();
  await box.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "权限" }).click();
  const field = page.getByRole("textbox", { name: /^命令的开头/ });
  await field.fill("npm *");
  await field.press("Enter");
  await page.getByText("“npm *”不能作为规则。请去掉 *").waitFor();
  await field.fill("cargo build");
  await field.press("Enter");
  await button("移除 cargo build").waitFor();

  await button("添加文件夹").click();
  const path = page.locator(".folder-path input");
  await path.fill(library);
  await path.press("Enter");
  await button(`移除 ${realpathSync(library)}`).waitFor();
  expect(await api["workspace/list"]({})).toHaveLength(1);

  const long = `make ${"target".repeat(60)}`;
  await api["policy/allow"]({ workspace, text: long });
  await button(`移除 ${long}`).waitFor();
  expect(await page.getByRole("tabpanel").evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
});

test("a goal's grant shows the rules and folders that will hold for it", async () => {
  const { page, button, api, workspace } = await openChat();
  const library = realpathSync(scratchFolder());
  for (const text of ["git push origin", library]) await api["policy/allow"]({ workspace, text });
  await api["goal/create"]({ objective: "Ship it", workspace, check: "true" });
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await button("Start").click();

  const terms = await page.getByRole("dialog", { name: "Standing grant" }).innerText();
  expect(terms).toMatch(/Always allowed\s+git push origin/);
  expect(terms).toContain(library);
});
