import { expect, test } from "vitest";
import { startGuardedServer, startServer } from "../mcp/serve.ts";
import { calls } from "../support/model.ts";
import { openChat } from "./chat.ts";

const SLOW = { timeout: 90_000 };

test("a server is signed in to from the settings, and out again", SLOW, async () => {
  const { url, refresh } = await startGuardedServer();
  const { page, box, button } = await openChat({ config: { mcpServers: { shop: { url } } } });
  await box.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "MCP servers" }).click();
  await button("Test").click();
  await page.getByText("you to sign in").waitFor();
  await button("Sign in").click();
  await page.getByText("Works, with 1 tool").waitFor();
  expect(refresh.size).toBe(1);
  await button("Sign out").click();
  await button("Sign in").waitFor();
  expect(refresh.size).toBe(0);
});

test("the card for an MCP call shows each argument by name, and text as it is", SLOW, async () => {
  const { url } = await startServer([{ name: "file_ticket" }]);
  const args = { body: 'Line one\nSay "two"\u202e', labels: ["bug"], owner: { id: 7 } };
  const { page, say } = await openChat({
    config: { mcpServers: { desk: { url } } },
    script: [calls("mcp__desk__file_ticket", args)],
  });
  await say("File it");
  const preview = page.getByRole("region", { name: "What it would do" });
  await preview.waitFor();
  expect(await preview.locator("dt").allTextContents()).toEqual(["body", "labels", "1.", "owner", "id"]);
  expect(await preview.locator("dd").first().textContent()).toBe('Line one\nSay "two"U+202E');
});
