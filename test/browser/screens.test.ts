import { expect, test } from "vitest";
import { openChat } from "./chat.ts";

test("a screen whose code is gone says what to do, and leaves the rest of the window working", async () => {
  const { page, button, box } = await openChat();
  // An upgrade gives these files other names.
  await page.route(/(SettingsDialog|GoalsScreen)-.*\.js$/, (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await box.waitFor();

  await button("Settings").click();
  expect(await page.getByRole("dialog").getByRole("alert").innerText()).toContain("stopped or upgraded");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await page.keyboard.press("Control+Shift+G");
  await page.getByRole("main").getByText("stopped or upgraded").waitFor();
  await page.keyboard.press("Control+i");
  await page.getByRole("main").getByText("Nothing needs you").waitFor();
});
