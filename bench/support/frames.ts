import type { Page } from "playwright-core";

/** Milliseconds from the input event that `act` causes until the frame in which `selector` holds `words` is drawn. */
export async function timeUntil(page: Page, act: () => Promise<void>, selector: string, words: string) {
  const watch = await page.evaluateHandle(
    ([selector, words]) => {
      let start = Number.NaN;
      for (const type of ["pointerdown", "input"]) {
        addEventListener(type, (event) => (start ||= event.timeStamp), { once: true, capture: true });
      }
      async function watch() {
        do await new Promise(requestAnimationFrame);
        while (!start || !document.querySelector(selector)?.textContent.includes(words));
        await new Promise((drawn) => setTimeout(drawn));
        return performance.now() - start;
      }
      return { ms: watch() };
    },
    [selector, words],
  );
  await act();
  return watch.evaluate(({ ms }) => ms);
}
