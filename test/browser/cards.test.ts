import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calls } from "../support/model.ts";
import { openChat } from "./chat.ts";

test("an approval shows the diff, leaves the focus and the draft alone, and is given by keyboard", async () => {
  const script = [
    calls("read_file", { path: "a.txt" }),
    calls("edit_file", { path: "a.txt", find: "old", replacement: "new" }),
  ];
  const { page, box, say, transcript, workspace, button } = await openChat({
    script,
    files: { "a.txt": "an old line\n" },
  });
  await say("Edit it");
  await box.fill("next thought");
  const card = page.getByRole("group", { name: "Make this change?" });
  await button("Allow this turn").click({ trial: true });

  expect(await card.locator("mark").allTextContents()).toEqual(["old", "new"]);
  await page.getByRole("status").getByText("It needs your approval.").waitFor();
  await card.getByText("It changes a.txt.").waitFor();
  await page.locator("header").getByText("Waiting for you").waitFor();
  expect(await box.evaluate((element) => element === document.activeElement)).toBe(true);

  await page.keyboard.press("F6");
  await page.keyboard.press("ControlOrMeta+Enter");
  await transcript.getByText("Done.").waitFor();
  await transcript.getByText("You allowed it").waitFor();
  expect(readFileSync(join(workspace, "a.txt"), "utf8")).toBe("an new line\n");
  expect(await box.inputValue()).toBe("next thought");
});

test("a command is shown whole, with its unseen characters, and a denial carries its reason", async () => {
  const script = [calls("shell", { command: "echo safe\u202etxt\u200b > out.txt" })];
  const { page, say, button, transcript, model, workspace } = await openChat({ script });
  await say("Run it");

  const preview = page.getByRole("region", { name: "What it would do" });
  expect(await preview.textContent()).toBe("echo safeU+202EtxtU+200B > out.txt");
  await page.getByLabel("Reason to deny").fill("Not there");
  await button("Deny").click();

  await transcript.getByText("Done.").waitFor();
  await transcript.getByText("Denied", { exact: true }).waitFor();
  expect(model.requests[1].messages.at(-1).content).toContain("Not there");
  expect(existsSync(join(workspace, "out.txt"))).toBe(false);
});

test("a command that is longer than its box says so", async () => {
  const script = [calls("shell", { command: `echo start${"\n".repeat(80)}touch hidden.txt` })];
  const { page, say } = await openChat({ script });
  await say("Run it");
  await page.getByText("There is more below.").waitFor();

  await page.getByRole("region", { name: "What it would do" }).hover();
  await page.mouse.wheel(0, 5000);
  await page.getByText("There is more below.").waitFor({ state: "detached" });
});

test("reasons that are longer than their box say so", async () => {
  const paths = [1, 2, 3, 4, 5].map((n) => `${"a-long-folder-name/".repeat(8)}${n}/.env`);
  const { page, say } = await openChat({
    script: [calls("shell", { command: `cat ${paths.join(" ")}` })],
    files: Object.fromEntries(paths.map((path) => [path, "PORT=1"])),
  });
  await say("Run it");
  const hint = page.locator(".card-why").getByText("There is more below.");
  await hint.waitFor();

  await page.getByRole("region", { name: "Why it asks" }).hover();
  await page.mouse.wheel(0, 5000);
  await hint.waitFor({ state: "detached" });
});

test("a read that asks names its file in plain words", async () => {
  const { page, say } = await openChat({ script: [calls("read_file", { path: ".env" })], files: { ".env": "PORT=1" } });
  await say("Read it");
  const card = page.getByRole("group", { name: "Read this file?" });
  expect(await card.getByRole("region", { name: "What it would do" }).textContent()).toBe(".env");
});

test("a question takes an option, and the answer stays in the conversation", async () => {
  const script = [calls("ask_user", { question: "Which part first?", options: ["Pricing", "Security"] })];
  const { say, button, transcript, model } = await openChat({ script });
  await say("Write the report");
  await button("Security").click();

  await transcript.getByText("Done.").waitFor();
  await transcript.getByText("Security", { exact: true }).waitFor();
  expect(model.requests[1].messages.at(-1).content).toBe("Security");
});

test("unseen-wait: a session that waits out of sight is marked, notifies once and keeps waiting", async () => {
  const script = [calls("write_file", { path: "b.txt", content: "b" })];
  const { page, api, send, workspace, sidebar, button, box } = await openChat({ script });
  await box.waitFor();
  // Headless Chromium has no notification centre to read, so the page's calls are recorded.
  await page.evaluate(() => {
    window.notified = [];
    window.Notification = class {
      static permission = "granted";
      constructor(title, { body }) {
        window.notified.push(`${title}: ${body}`);
      }
    };
  });
  const other = await api["session/create"]({ workspace });
  await send(other.id, "Session B");

  await sidebar.getByRole("button", { name: "Waiting for you Session B" }).waitFor();
  expect(await page.evaluate(() => window.notified)).toEqual(["Session B: It needs your approval."]);
  expect(await page.title()).toMatch(/^\(1\) /);
  expect(await button("Allow this turn").count()).toBe(0);

  await page.keyboard.press("ControlOrMeta+J");
  await button("Allow this turn").waitFor();
  expect(await api["need/list"]({})).toHaveLength(1);
});
