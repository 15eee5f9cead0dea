import { t } from "../../protocol/index.ts";
import { describeSize, MEGABYTE } from "../../workspace/index.ts";

export const MAX_MESSAGE_BYTES = 10 * MEGABYTE;
const MAX_MESSAGES = 5000;
const WINDOW_MS = 5000;

export const TOO_LARGE = t("mcp.answer_too_large", { size: describeSize(MAX_MESSAGE_BYTES) });
export const TOO_MUCH = t("mcp.flood", { count: MAX_MESSAGES, seconds: WINDOW_MS / 1000 });

/** The function that this returns is called for each line, and says whether lines are arriving too fast. */
export function createRateCheck(): () => boolean {
  let windowEnd = 0;
  let count = 0;
  return () => {
    if (performance.now() > windowEnd) {
      windowEnd = performance.now() + WINDOW_MS;
      count = 0;
    }
    return ++count > MAX_MESSAGES;
  };
}
