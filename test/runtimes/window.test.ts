import { expect, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { says } from "../support/model.ts";

test("Pi is installed from the window, and then runs a new session and a goal's agent", {
  timeout: 300_000,
}, async () => {
  const prepare = ({ api, workspace }) => api["session/create"]({ workspace });
  const { page, api, workspace } = await openWindow({ script: [says("Hello from Pi.")], prepare });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const pi = page.getByRole("radio", { name: /^Pi/ });
  await page.getByRole("textbox", { name: "Message" }).fill("Who are you?");

  await press("Runtime: Built-in");
  await page.getByText("Pi is not installed.").waitFor();
  expect(await pi.isDisabled()).toBe(true);
  await press("Install Pi");
  await page.getByRole("progressbar", { name: "Installing" }).waitFor();
  await page.getByText(/[1-9]\d%/).waitFor();
  await pi.check({ timeout: 240_000 });
  await press("Use this runtime");
  await page.getByRole("button", { name: "Runtime: Pi" }).waitFor();
  await press("Send");
  await page.getByText("Hello from Pi.").waitFor();
  expect((await api["session/list"]({}))[0]).toMatchObject({ runtime: "pi", title: "Who are you?" });

  const { id: goal } = await api["goal/create"]({ objective: "Ship it", workspace });
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await press("Change the runtime or model");
  await pi.check();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("complementary").getByText("Pi · scripted").waitFor();
  expect((await api["goal/status"]({ goal })).agents).toMatchObject([{ runtime: "pi" }]);
});
