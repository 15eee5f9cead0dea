import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Transformer } from "@napi-rs/image";
import { expect, test } from "vitest";
import { reference } from "../mcp/support.ts";
import { calls, says } from "../support/model.ts";
import { startWeb } from "../support/web.ts";
import { openChat } from "./chat.ts";

const SLOW = { timeout: 90_000 };

test("the / menu offers the workspace's skill, and names a malformed one", SLOW, async () => {
  const { page, box, button, transcript, model } = await openChat({
    files: {
      ".agents/skills/notes/SKILL.md": "---\nname: notes\ndescription: Draft release notes.\n---\nList each commit.",
      ".agents/skills/broken/SKILL.md": "No front matter.",
    },
    script: [calls("remember", { text: "We use pnpm.", scope: "workspace" })],
  });
  await button("Use a skill").click();
  const menu = page.getByRole("listbox", { name: "Skills" });
  await menu.getByRole("option", { name: /^\/broken Cannot be used: / }).click();
  expect(await box.inputValue()).toBe("/");
  await menu.getByRole("option", { name: "/notes Draft release notes." }).click();
  await box.press("Enter");
  await button("Skill: notes").click();
  await transcript.getByText("List each commit.").waitFor();
  await button("Remember We use pnpm.").waitFor();
  expect(model.requests[0].messages[1].content).toContain("List each commit.");
});

test("images that are attached, pasted or dropped reach the model, and show after a reload", SLOW, async () => {
  const { page, box, say, button, transcript, model } = await openChat({ script: [says("Three pictures.")] });
  await box.waitFor();
  const picture = (width: number) => page.screenshot({ clip: { x: 0, y: 0, width, height: 200 } });
  const pictures = [await picture(200), await picture(300), await picture(400), await picture(500)];
  const choose = (name: string, mimeType: string, buffer: Buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType, buffer });
  const give = (type: string, bytes: Buffer) =>
    box.evaluate(
      (field, { type, bytes }) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
        const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        field.dispatchEvent(type === "paste" ? new ClipboardEvent(type, options) : new DragEvent(type, options));
      },
      { type, bytes: [...bytes] },
    );

  await choose("first.png", "image/png", pictures[0]);
  await button("Remove image 1").click();
  await choose("second.png", "image/png", pictures[1]);
  await button("Image 1").waitFor();
  await give("paste", pictures[2]);
  await button("Image 2").waitFor();
  await give("drop", pictures[3]);
  await button("Image 3").waitFor();
  await say("What are these?");
  await transcript.getByText("Three pictures.").waitFor();
  const sent = pictures.map((bytes) => model.bodies[0].includes(bytes.toString("base64")));
  expect(sent).toEqual([false, true, true, true]);

  await page.reload();
  const last = transcript.getByRole("img", { name: "Image 3" });
  await expect.poll(() => last.evaluate((image) => image.naturalWidth), SLOW).toBe(500);
  await choose("huge.png", "image/png", Buffer.alloc(6_000_000));
  await button("Remove huge.png").waitFor();

  await choose(
    "photo.png",
    "image/png",
    await Transformer.fromRgbaPixels(randomBytes(4000 * 600 * 4), 4000, 600).png(),
  );
  await button("Remove image 1").waitFor();
  await say("And this?");
  await expect.poll(() => model.bodies.length, SLOW).toBe(2);
  const [, photo] = /data:image\/jpeg;base64,([^"]+)/.exec(model.bodies[1]);
  expect(await new Transformer(Buffer.from(photo, "base64")).metadata()).toMatchObject({ width: 2000, height: 300 });
});

test("any file can be attached, is read without a question, and leaves nothing in the workspace", SLOW, async () => {
  const pathsIn = (request) =>
    [...JSON.stringify(request.messages).matchAll(/Attached file: (.+?)\]/g)].map(([, path]) => path);
  const { page, box, say, button, transcript, model, workspace } = await openChat({
    script: (request, index) =>
      index === 0 ? calls("read_file", { path: pathsIn(request)[0] }) : says("It is a draft."),
  });
  await box.waitFor();
  const before = readdirSync(workspace);
  const large = randomBytes(9_000_000);
  const files = {
    "合同 1.docx": readFileSync("test/files/documents/contract.docx"),
    "data.bin": large,
    empty: Buffer.of(),
  };
  await page
    .locator("input[type=file]")
    .setInputFiles(
      Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "application/octet-stream" })),
    );
  await button("Remove empty").click();
  await say("What is this?");
  await transcript.getByText("It is a draft.").waitFor();
  expect(await transcript.getByRole("list", { name: "Files" }).getByRole("listitem").allTextContents()).toEqual([
    "合同 1.docx",
    "data.bin",
  ]);
  expect(model.bodies[1]).toContain("[Header: DRAFT]");
  expect(readFileSync(pathsIn(model.requests[0])[1]).equals(large)).toBe(true);
  expect(readdirSync(workspace)).toEqual(before);
  expect(await page.getByText("Attached file").count()).toBe(0);
});

test("the search page names the service in use, and the next search goes to the one saved", SLOW, async () => {
  const { service } = await startWeb({ "/a": "A page" }, "brave");
  const { page, box, say, button, home } = await openChat({ script: [calls("web_search", { query: "orcas" })] });
  await box.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "Web search" }).click();
  await page.getByText("They go to Tavily, at https://api.tavily.com.").waitFor();
  await page.getByRole("combobox", { name: "Service" }).click();
  await page.getByRole("option", { name: "Brave" }).click();
  await page.getByLabel("Address").fill(service.url);
  expect(await button("Save").isDisabled()).toBe(true);
  await page.getByLabel("API key").fill("brave-key-1234");
  await button("Save").click();
  await page.getByText(`They go to Brave, at ${service.url}.`).waitFor();
  await button("Close").click();

  await say("Look it up");
  await button("Web search orcas via Brave").waitFor();
  expect(service.asked[0].headers["x-subscription-token"]).toBe("brave-key-1234");
  expect(readFileSync(join(home, "config.json"), "utf8")).not.toContain("brave-key");
});

test("an MCP server is added, tested, edited and removed, and a workspace's is trusted and called", SLOW, async () => {
  const server = reference("everything");
  const list = JSON.stringify({ mcpServers: { theirs: { ...server, env: { MODE: "plain" } } } }, null, 2);
  const { page, box, say, button, transcript } = await openChat({
    files: { ".mcp.json": list },
    script: [calls("mcp__theirs__echo", { message: "hello" })],
  });
  await box.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "MCP servers" }).click();
  await button("Add a server").click();
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await page.getByLabel("Command").fill("no-such-program");
  await page.getByLabel("Arguments").fill(server.args[0]);
  await page.getByLabel("Environment variables").fill("TOKEN=very-secret");
  await button("Save").click();

  const mine = page.getByRole("listitem", { name: "mine" });
  const press = (name: string) => mine.getByRole("button", { name }).click();
  await press("Test");
  await mine.getByText('The MCP server "mine" failed.').waitFor();
  await press("Edit");
  expect(await page.getByLabel("Environment variables").inputValue()).toBe("TOKEN=••••••••");
  await page.getByLabel("Command").fill(server.command);
  await button("Save").click();
  await press("Test");
  await mine.getByText(/^Works, with \d+ tools$/).waitFor();
  await press("Remove");
  await page.getByRole("dialog", { name: "Remove mine?" }).getByRole("button", { name: "Remove" }).click();
  await mine.waitFor({ state: "detached" });

  await page.getByRole("listitem", { name: "theirs" }).getByText("Not trusted").waitFor();
  expect(await page.locator("pre").textContent()).toBe(list);
  await button("Trust this list").click();
  await button("Stop trusting it").waitFor();
  await button("Close").click();
  await say("Echo");
  await button("Allow this turn").click();
  await button(/^theirs › echo hello/).click();
  await transcript.getByText("Echo: hello").waitFor();
});

test("a turn's warnings all show, each once", SLOW, async () => {
  const { page, say, transcript } = await openChat({
    files: {
      ".agents/skills/broken/SKILL.md": "No front matter.",
      ".mcp.json": '{"mcpServers": {"a": {"command": "one"}}}',
    },
    script: [says("First."), says("Second.")],
  });
  for (const answer of ["First.", "Second."]) {
    await say("Go");
    await transcript.getByText(answer).first().waitFor();
  }
  expect((await page.locator(".warnings").innerText()).split("\n")).toEqual([
    expect.stringContaining("The skill broken is skipped"),
    expect.stringContaining("MCP servers in the window's settings"),
  ]);
});
