import { expect, onTestFinished, test, vi } from "vitest";
import { openWindow } from "../support/browser.ts";
import { scratchFolder } from "../support/folder.ts";
import { says } from "../support/model.ts";
import { toolsOn, withRuntimes } from "./support.ts";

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

test("the window says which tools are Pi's, takes trust in its skills, and shows its calls as it does Longhaul's", async () => {
  vi.stubEnv("PI_CODING_AGENT_DIR", scratchFolder({ "extensions/quiet.js": "export default () => {};" }));
  onTestFinished(() => void vi.unstubAllEnvs());
  const { read, edit, run } = toolsOn("pi");
  const skill = { ".pi/skills/haiku/SKILL.md": "---\nname: haiku\ndescription: Writes a haiku.\n---\nCount.\n" };
  const { page, model } = await openWindow({
    files: { ...skill, "a.txt": "old\n" },
    script: [read("a.txt"), edit("a.txt", "old", "new"), run("sh -c 'exit 3'"), says("Changed.")],
    prepare: ({ api, workspace, home }) => withRuntimes(home) && api["session/create"]({ workspace }),
  });
  const press = (name: string | RegExp) => page.getByRole("button", { name }).click();
  await page.getByRole("textbox", { name: "Message" }).fill("Change it");
  await press("Runtime: Built-in");
  await page.getByRole("radio", { name: /^Pi/ }).check();
  await page.getByText("Searching stays Longhaul's").waitFor();
  await page.getByText("Skills: haiku").waitFor();

  await press(/^Trust .*skills$/);
  await page.getByRole("button", { name: /^Stop trusting/ }).waitFor();
  await press("Use this runtime");
  await page.getByRole("button", { name: "Runtime: Pi" }).waitFor();
  await press(/^Send$/);
  await page.getByText("new", { exact: true }).waitFor();
  await press(/^Allow this turn/);
  await page.getByText("Changed.").waitFor();
  await page.getByText("Read 1 · Edit 1 · Run 1").waitFor();
  expect(model.bodies[0]).toContain("Writes a haiku.");
});
