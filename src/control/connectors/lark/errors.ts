import type { FailureCode } from "../../../protocol/failure.ts";
import { ProviderError } from "../contract.ts";

export type Credentials = { id: string; domain: string; secret(): Promise<string> };

export type Reply = {
  status: number;
  /** How long a rate limit lasts. */
  resetSeconds?: number;
  body: { code?: number; error?: { permission_violations?: { subject: string }[] } };
};

const RATE_LIMITS = [99991400, 230020];
const QUOTA_SPENT = 99991403;
const SCOPE_MISSING = [99991672, 230027];
/** Busy, an internal fault, too many connections, and a message that is still being sent. */
const TRANSIENT = [1, 1000040343, 1000040350, 230049];

// Lark's own message can quote the request, so it is never passed on.
const REFUSALS: [codes: number[], FailureCode, string][] = [
  [[10003, 10014, 10015, 514], "bad_key", "The App ID or secret is wrong, or the app is disabled. Add the app again."],
  [[99991661, 99991663], "bad_key", "Lark refuses the app's token. Add the app again."],
  [[99991401, 403], "refused", "Lark forbids this connection. See the app's IP allowlist in the console."],
  [[230002, 232009], "refused", "The bot is not in that chat, or the chat is gone. Add the bot to it."],
  [[230006], "refused", "The app's bot is not enabled. Enable it in the console, and publish a version."],
  [[230013, 230018, 230035], "refused", "The bot is muted there, or is not available to that person."],
  [[230011, 230019, 230071, 230072], "not_found", "The message was recalled, or its thread takes no replies."],
  [[99992354], "not_found", "Lark has no message with that id."],
  [[230022, 230028], "content_filter", "Lark's content check refused the text."],
  [[1069303, 1770032, 2889902], "refused", "The app cannot open the document. Add it there: … > More > Add app."],
  [[1069304, 1069305, 1770002], "not_found", "The document was deleted, or does not exist."],
];

export function repairUrl({ id, domain }: Pick<Credentials, "id" | "domain">, scopes: string[]): string {
  return `${domain}/page/scope-apply?${new URLSearchParams({ clientID: id, scopes: scopes.join(",") })}`;
}

export function errorOf({ status, resetSeconds = 1, body }: Reply, app: Credentials): ProviderError {
  const { code = -1 } = body;
  const now = Date.now();
  if (code === QUOTA_SPENT) {
    return new ProviderError("quota", "The tenant's Lark calls for this month are used up.", nextMonth(now));
  }
  if (RATE_LIMITS.includes(code) || status === 429) {
    return new ProviderError("rate_limited", "Lark is limiting the rate of calls.", now + resetSeconds * 1000);
  }
  if (SCOPE_MISSING.includes(code)) {
    const scopes = body.error?.permission_violations?.map(({ subject }) => subject) ?? [];
    return new ProviderError("refused", `The app lacks a scope. Add it, then publish: ${repairUrl(app, scopes)}`);
  }
  const [, failure, message] = REFUSALS.find(([codes]) => codes.includes(code)) ?? [];
  if (failure) return new ProviderError(failure, `${message} (Lark code ${code})`);
  const retryAt = TRANSIENT.includes(code) || status >= 500 || body.code === undefined ? now : undefined;
  return new ProviderError("provider", `Lark answered with HTTP ${status} and code ${code}.`, retryAt);
}

/** Midnight UTC on the 1st, by when it is the 1st in China too. */
function nextMonth(now: number): number {
  const date = new Date(now);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}
