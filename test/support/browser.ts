import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type BrowserContextOptions, chromium, type Page, type WebSocketRoute } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { connectClient, type Scene, setScene, startServe } from "./engine.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe", "msedge.exe"];

export type BrowserScene = Scene & {
  /** For `longhaul serve`, such as `--demo`. */
  args?: string[];
  /** Locale, colour scheme, size and the like. */
  context?: BrowserContextOptions;
  /** Routes the page's socket through the test, so that `dropConnection` works. */
  flaky?: boolean;
  /** Runs before the page loads, to make sessions or set preferences. */
  prepare?(stage: Awaited<ReturnType<typeof setScene>> & ReturnType<typeof connectClient>): unknown;
};

/** Playwright starts it with updates, sync and metrics off. */
export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`The browser tests need one of these on PATH: ${NAMES.join(", ")}.`);
  return chromium.launch({ executablePath });
}

/** The test fails if the page throws, or breaks its content security policy. */
export function watchForFaults(page: Page) {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  onTestFinished(() => expect(faults).toEqual([]));
}

/** The built window (`vite build`) in real Chromium, on the real `longhaul serve`, with a scripted model. */
export async function openWindow({ args = [], context, flaky, prepare, ...scene }: BrowserScene = {}) {
  const stage = await setScene(scene);
  const launching = launchChromium();
  onTestFinished(async () => (await launching).close());
  let serve = await startServe(stage.home, ...args);
  const client = connectClient(serve.address);
  await prepare?.({ ...stage, ...client });

  const page = await (await launching).newPage({ viewport: { width: 1100, height: 720 }, locale: "en-US", ...context });
  page.setDefaultTimeout(20_000);
  watchForFaults(page);
  const line = flaky ? await routeSocket(page) : undefined;
  await page.goto(serve.address);

  return {
    ...stage,
    ...client,
    page,
    address: serve.address,
    /** Ends the engine, by default as a crash does, and loads the page from a new one. Gives a client of that. */
    async restart(signal: NodeJS.Signals = "SIGKILL") {
      await serve.stop(signal);
      serve = await startServe(stage.home);
      await page.goto(serve.address);
      return connectClient(serve.address);
    },
    /** Starts a new engine, as `restart` does, and leaves the page as it is. Gives the new address. */
    async restartBehindPage() {
      await serve.stop();
      serve = await startServe(stage.home);
      return serve.address;
    },
    /** Cuts the page off from the engine until `meanwhile` has run. */
    dropConnection(meanwhile: () => unknown = () => {}) {
      if (!line) throw new Error("Open the window with `flaky: true`.");
      return line.drop(meanwhile);
    },
  };
}

async function routeSocket(page: Page) {
  let ends: WebSocketRoute[] = [];
  let isDown = false;
  await page.routeWebSocket(/\/socket/, async (socket) => {
    if (isDown) await socket.close();
    else ends = [socket, socket.connectToServer()];
  });
  return {
    async drop(meanwhile: () => unknown) {
      isDown = true;
      await Promise.all(ends.map((end) => end.close()));
      await meanwhile();
      isDown = false;
    },
  };
}
