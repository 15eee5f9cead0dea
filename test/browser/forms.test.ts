import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { calls, says, stalls } from "../support/model.ts";
import { openChat } from "./chat.ts";

const getsFocus = (element: Locator) => element.and(element.page().locator(":focus")).waitFor();
const write = calls("write_file", { path: "a.txt", content: "a" });

test("a reason to deny outlasts other screens and cards, and F6 goes round every card and on", async () => {
  const { page, workspace, button, sidebar } = await openChat({
    script: (request) => (request.messages.at(-1).role === "tool" ? says("Done.") : write),
    async prepare({ api, workspace, send, next }) {
      for (const title of ["One", "Two", "Three"]) {
        const { id } = await api["session/create"]({ workspace });
        await send(id, title);
        await next("need", ({ need }) => need.session === id);
      }
    },
  });
  await page.getByLabel("Reason to deny").fill("Not that file");
  await sidebar.getByTitle("One").click();
  await page.getByRole("heading", { name: "One" }).waitFor();
  await page.keyboard.press("ControlOrMeta+I");
  const item = (name: string) => page.getByRole("article", { name });
  await item("Two").getByText(basename(workspace), { exact: true }).waitFor();

  await button("Deny").last().click({ trial: true });
  for (const name of ["One", "Two", "Three"]) {
    await page.keyboard.press("F6");
    await getsFocus(item(name).getByRole("group"));
  }
  await page.keyboard.press("F6");
  await sidebar.locator(":focus").waitFor();

  await item("One").getByRole("button", { name: "Deny" }).click();
  await item("One").waitFor({ state: "detached" });
  expect(await item("Three").getByLabel("Reason to deny").inputValue()).toBe("Not that file");
});

test("Esc in the reason field or in Questions only leaves the turn running, and in the message box stops it", async () => {
  const { page, say, box, transcript, model } = await openChat({ script: [write, stalls("Thinking it over")] });
  await say("Write it");
  const reason = page.getByLabel("Reason to deny");
  await reason.fill("No");
  await reason.press("Escape");
  await page.keyboard.press("ControlOrMeta+Shift+Y");
  await page.getByRole("button", { name: "Back to the conversation" }).waitFor();
  await box.press("Escape");
  await transcript.waitFor();

  await reason.press("Enter");
  await model.received(2);
  await transcript.getByText("Thinking it over").waitFor();
  await box.press("Escape");
  await transcript.getByRole("button", { name: "Continue" }).waitFor();
});

test("in a small window, hidden options are announced and a long path ends in an ellipsis", async () => {
  const options = [1, 2, 3, 4].map((n) => `Option ${n}: ${"a choice with much to say for itself, ".repeat(5)}`);
  const path = `${"a-long-folder-name/".repeat(12)}end.txt`;
  const { page, say, button } = await openChat({
    script: [
      calls("ask_user", { question: "Which of these is the best? ".repeat(12), options }),
      calls("write_file", { path, content: "a" }),
    ],
    context: { viewport: { width: 600, height: 600 } },
  });
  await say("Ask me");
  await page.getByText("There is more below.").waitFor();
  await button(/^Option 4/).click();

  await page.setViewportSize({ width: 480, height: 600 });
  const place = page.getByRole("group", { name: "Make this change?" }).getByTitle(path);
  expect(await place.evaluate((element) => getComputedStyle(element).webkitLineClamp)).toBe("2");
});

test("a denied call shows the person's reason, and no English in Chinese", async () => {
  const { page, say, button, transcript } = await openChat({
    script: [write, says("好的。")],
    context: { locale: "zh-CN" },
  });
  await say("写吧");
  await page.getByLabel("拒绝的理由").fill("换个文件");
  await button("拒绝").click();
  await transcript.getByText("换个文件", { exact: true }).waitFor();
  await transcript.getByRole("button", { name: /已拒绝/ }).click();
  await transcript.getByText("这次调用未获允许").waitFor();
  expect(await transcript.innerText()).not.toMatch(/denied|said/);
});

test("half-filled settings are still there after a look at another tab", async () => {
  const { page } = await openWindow();
  const tab = (name: string) => page.getByRole("tab", { name }).click();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Add a model" }).click();
  await page.getByLabel("API key").fill("half-a-key");
  await tab("Limits");
  await page.getByLabel("Steps in a turn").fill("77");
  await tab("Models");
  expect(await page.getByLabel("API key").inputValue()).toBe("half-a-key");
  await tab("Limits");
  expect(await page.getByLabel("Steps in a turn").inputValue()).toBe("77");
});

test("an own address sheds the preset, and its errors are plain and go with their cause", async () => {
  const server = createServer(({ url }, response) => {
    if (url === "/v1/models") response.end('{"data":[{"id":"mine"}]}');
    else response.writeHead(404).end("<!DOCTYPE html><html><title>Lost</title><body>See our models</body></html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const { page, home } = await openWindow();
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const [model, alert] = [page.getByLabel("Model", { exact: true }), page.getByRole("alert")];
  await press("Settings");
  await press("Add a model");
  await page.getByLabel("Base URL").fill(origin);
  await page.getByRole("combobox", { name: "Service" }).getByText("Other").waitFor();
  expect(await model.inputValue()).toBe("");

  await model.fill("mine");
  await press("Test connection");
  expect(await alert.innerText()).toMatch(/often ends in \/v1[^<]*a web page titled "Lost"\.$/);
  await press("List models");
  await alert.getByText("does not list its models").waitFor();
  await page.getByLabel("Base URL").fill(`${origin}/v1`);
  await expect.poll(() => alert.count()).toBe(0);

  await press("List models");
  await page.getByText("The server has 1 model.").waitFor();
  await press("Save and use");
  await page.getByRole("radio", { name: /^mine/ }).waitFor();
  const { profiles } = JSON.parse(readFileSync(join(home, "config.json"), "utf8"));
  expect(profiles.mine).toEqual({ baseUrl: `${origin}/v1`, model: "mine" });
});

test("the lack of a model is told in the window's terms, and no longer once one is saved", async () => {
  const { page, say, api, model } = await openChat({ config: { profile: undefined, profiles: {} } });
  await say("Hello");
  const alert = page.getByRole("alert").filter({ hasText: "No model is set up yet." });
  expect(await alert.innerText()).toContain("Add one in Settings.");
  expect(await alert.innerText()).not.toMatch(/longhaul model|LONGHAUL_/);
  await api["model/save"]({ name: "new", profile: { baseUrl: model.url, model: "scripted" } });
  await alert.waitFor({ state: "detached" });
});

test("the refusal of an image goes when another is attached", async () => {
  const { page, box } = await openChat();
  await box.waitFor();
  const attach = (buffer: Buffer) =>
    page.locator("input[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer });
  await attach(Buffer.from("not a picture"));
  await page.getByRole("alert").waitFor();
  await attach(readFileSync("src/desktop/icon.png"));
  await page.getByRole("img", { name: "Image 1" }).waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});
