import { launchChromium } from "../../test/support/browser.ts";
import { startModel } from "../../test/support/model.ts";
import { saveModel, serve } from "../support/longhaul.ts";
import type { Place } from "../support/place.ts";
import type { Laps } from "./laps.ts";

/** The window in real Chromium, on an engine that has just started. It has loaded once its sidebar shows `listed`. */
export async function openWindow(place: Place, listed: string, { time }: Pick<Laps, "time">) {
  await using parts = new AsyncDisposableStack();
  saveModel(place.home, parts.use(await startModel([])).url);
  const { address } = parts.use(await serve(place));
  const browser = parts.use(await launchChromium());
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, locale: "en-US" });

  /** Times `act` until `selector` holds `words`. It looks in each frame, where a locator would wait ever longer. */
  function timeUntil(title: string, act: () => Promise<unknown>, selector: string, words: string) {
    return time(`Window: ${title}`, async () => {
      await act();
      await page.waitForFunction(
        ([selector, words]) => [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(words)),
        [selector, words],
      );
    });
  }

  await timeUntil("load", () => page.goto(address), "nav", listed);
  return Object.assign(parts.move(), { page, timeUntil });
}
