import { expect, test } from "vitest";
import { scriptedAgent } from "../support/acp-agent.ts";
import { openWindow } from "../support/browser.ts";

test("with no model set up, a goal's agent is moved to an ACP agent, and the grant and the session say what is not audited", async () => {
  const agent = scriptedAgent([
    [{ run: "echo done > a.txt", asks: true }, { run: "true", edit: "a.txt" }, { say: "Wrote it." }],
  ]);
  const { page, api, workspace } = await openWindow({
    config: { profile: undefined, profiles: {}, acpAgents: { mine: agent.entry } },
    prepare: ({ api, workspace }) =>
      api["goal/create"]({ objective: "Ship it", workspace, todos: [{ text: "Write", check: "test -e a.txt" }] }),
  });
  const press = (name: string | RegExp) => page.getByRole("button", { name }).first().click();
  const note = /requests are not in Longhaul's audit/;
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await press("Change the runtime or model");
  await page.getByRole("radio", { name: /^mine/ }).check();
  await page.getByRole("dialog").getByText(note).waitFor();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("complementary").getByText("mine (ACP)").waitFor();

  await press(/^(Start|Grant)/);
  await page.getByRole("dialog").getByText(note).waitFor();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("complementary").getByText("Wrote it.").waitFor();
  await page.locator(".composer").getByText(note).waitFor();
  expect(await api["session/list"]({})).toMatchObject([{ runtime: "acp:mine", workspace }]);
});
