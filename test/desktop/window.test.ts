import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { METHOD_NAMES } from "../../src/protocol/methods.ts";
import { runningEndpoint } from "../../src/server/endpoint.ts";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { pdf } from "../files/document-samples.ts";
import { BIN } from "../support/cli.ts";
import { connectClient, type Scene, startApp } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says, stalls } from "../support/model.ts";
import { endWithTest } from "../support/process.ts";
import { desktopFor, ELECTRON, launchApp, MAIN } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });

const WRITE = calls("write_file", { path: "a.txt", content: "one\n" });
const PATIENTLY = { timeout: 20_000 };

/** The real window, showing an empty session. */
async function openDesktop(scene: Scene, language = "en") {
  const { model, workspace, home, session, folder, api, stop } = await startApp(scene);
  await api["preferences/set"]({ session, language });
  await stop();
  const env = await desktopFor(home);
  const window = await launchApp(env);
  await window.page.locator("textarea").first().waitFor();
  return { model, workspace, home, session, folder, env, window };
}

test("send, approve, stop, restart and resume", async () => {
  const script = [WRITE, stalls("Halfway there"), stalls("Nearly there"), says("All finished.")];
  const { window, env, workspace, folder, model } = await openDesktop({ script });
  await window.say("Write a.txt");
  await window.press("Allow this turn");
  await window.shows("Halfway there");
  expect(readFileSync(join(workspace, "a.txt"), "utf8")).toBe("one\n");

  await window.page.reload();
  await window.shows("Halfway there");
  await window.press("Stop");
  await window.shows("Stopped.");
  expect(await window.quit()).toBe(0);

  const second = await launchApp(env);
  await second.press("Continue");
  await second.shows("Nearly there");
  await second.kill();

  const third = await launchApp(env);
  await third.shows("Longhaul closed during this turn");
  await third.press("Continue");
  await third.shows("All finished.");
  expect([model.requests.length, model.refusals, auditSession(folder).faults]).toEqual([4, [], []]);
});

test("unseen-wait: work goes on in the tray, and a request notifies once and leads back to its session", async () => {
  const { window, home, workspace } = await openDesktop({ script: [WRITE] }, "zh");
  // The system's notification service is the one thing here that is stood in for.
  await window.app.evaluate(({ Notification, BrowserWindow }) => {
    globalThis.notices = [];
    Notification.prototype.show = function () {
      globalThis.notices.push(this);
    };
    BrowserWindow.getAllWindows()[0].close();
  });
  await expect.poll(window.isVisible, PATIENTLY).toBe(false);

  const { api, send, next } = connectClient((await runningEndpoint(home))?.address ?? "");
  await send((await api["session/create"]({ workspace })).id, "另一件事");
  await next("need");
  const notices = await window.app.evaluate(() => globalThis.notices.map(({ title, body }) => [title, body]));
  expect(notices).toEqual([["另一件事", "需要你确认。"]]);
  expect(await window.app.evaluate(({ Menu }) => Menu.getApplicationMenu().items.map(({ label }) => label))).toContain(
    "文件",
  );

  await window.app.evaluate(() => globalThis.notices[0].emit("click"));
  await window.press("允许这一轮");
  await window.shows("Done.");
  expect(await window.isVisible()).toBe(true);
});

test("the page has named methods and nothing else, and its links open outside", async () => {
  const { window, model } = await openDesktop({ script: [says("See [the site](https://example.test/page).")] });
  const { page, app } = window;
  const globals = await page.evaluate(() => [typeof require, typeof process, Object.keys(globalThis.longhaul).sort()]);
  expect(globals).toEqual(["undefined", "undefined", [...METHOD_NAMES, "subscribe"].sort()]);
  const preferences = await app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect((await page.reload())?.headers()["content-security-policy"]).toContain("connect-src 'none'");

  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  await window.say("A link, please");
  await page.evaluate(() => void globalThis.open("other-program://run"));
  await page.getByRole("link", { name: "the site" }).click();
  await expect.poll(() => app.evaluate(() => globalThis.opened), PATIENTLY).toEqual(["https://example.test/page"]);
  expect([app.windows().length, model.requests.length]).toEqual([1, 1]);
});

test("the menu opens a folder through the system's picker, and a second launch shows the first window", async () => {
  const { window, env } = await openDesktop({});
  const folder = join(scratchFolder({ "项目 (新)/a.txt": "" }), "项目 (新)");
  await window.app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, folder);
  await window.chooseMenu("open_folder");
  await window.shows("项目 (新)");

  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(window.isVisible, PATIENTLY).toBe(false);
  const [status] = await once(spawn(ELECTRON, ["--no-sandbox", MAIN], { env, stdio: "ignore" }), "exit");
  expect(status).toBe(0);
  await expect.poll(window.isVisible, PATIENTLY).toBe(true);
});

test("the bare command opens the window on the demo, says so, and closes it in good order", async () => {
  const home = scratchFolder();
  // Chromium's own sandbox cannot start as root, or in most containers.
  const env = { ...(await desktopFor(home)), ELECTRON_DISABLE_SANDBOX: "1" };
  const command = spawn(process.execPath, [BIN, "--demo"], { env });
  endWithTest(command, "SIGTERM");
  expect(String((await once(command.stderr, "data"))[0])).toContain("open in its own window");

  const { api, reaches } = connectClient((await runningEndpoint(home))?.address ?? "");
  const [{ id, workspace }] = await api["session/list"]({});
  onTestFinished(() => rmSync(workspace, { recursive: true }));
  await reaches(id, "needs_you");
  const { folder } = await api["ledger/meta"]({ session: id });
  command.kill("SIGINT");
  expect((await once(command, "close"))[0]).toBe(0);
  // A kill would have left the turn without an end.
  expect(readFileSync(join(folder, "trace.jsonl"), "utf8")).toContain('"reason":"crashed"');
});

test("a model is reached through the system's proxy", async () => {
  const { model, home, session, api, stop } = await startApp({ script: [says("Through the proxy.")] });
  await api["preferences/set"]({ session, language: "en" });
  await stop();
  const direct = Object.entries(await desktopFor(home)).filter(([name]) => !/_proxy$/i.test(name));
  const env = { ...Object.fromEntries(direct), LONGHAUL_BASE_URL: "http://model.invalid/v1", LONGHAUL_MODEL: "m" };
  // The scripted model answers whatever host is asked for, and Chromium takes this switch for the system's setting.
  const window = await launchApp(env, [ELECTRON, MAIN, `--proxy-server=${new URL(model.url).host}`]);
  await window.say("Hello");
  await window.shows("Through the proxy.");
  expect(model.headers[0].host).toBe("model.invalid");
});

test("the window previews files and draws, and hands a document to the system", async () => {
  const files = { "page.html": "<h1 style='color: red'>Sales</h1>", "a.pdf": pdf(["one"]) };
  const bin = scratchFolder({ "xdg-open": '#!/bin/sh\necho "$@" > "$0.log"' });
  chmodSync(join(bin, "xdg-open"), 0o755);
  vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const script = [says("See page.html and a.pdf: $x^2$\n\n```mermaid\nflowchart LR\nA --> B\n```")];
  const { window, workspace } = await openDesktop({ files, script });
  const { page } = window;
  await window.say("Show me");
  await page.getByRole("img", { name: "Diagram" }).waitFor();
  await page.locator(".katex").waitFor();
  await page.getByRole("link", { name: "page.html" }).click();
  await page.locator("iframe").contentFrame().getByText("Sales").waitFor();
  await page.getByRole("link", { name: "a.pdf" }).click();
  await page.getByRole("img", { name: "Page 1" }).waitFor();
  if (process.platform !== "linux") return;
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expect
    .poll(() => readFileSync(join(bin, "xdg-open.log"), "utf8"), PATIENTLY)
    .toBe(`${join(workspace, "a.pdf")}\n`);
});
