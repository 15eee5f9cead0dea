import type { FailureCode } from "../../protocol/index.ts";
import { type Text, t } from "../../protocol/index.ts";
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
const REFUSALS: [codes: number[], FailureCode, Text][] = [
  [[10003, 10014, 10015, 514], "bad_key", t("lark.bad_secret")],
  [[99991661, 99991663], "bad_key", t("lark.bad_token")],
  [[99991401, 403], "refused", t("lark.forbidden")],
  [[230002, 232009], "refused", t("lark.not_in_chat")],
  [[230006], "refused", t("lark.bot_disabled")],
  [[230013, 230018, 230035], "refused", t("lark.muted")],
  [[230011, 230019, 230071, 230072], "not_found", t("lark.recalled")],
  [[99992354], "not_found", t("lark.no_message")],
  [[230022, 230028], "content_filter", t("lark.content_filter")],
  [[1069303, 1770032, 2889902], "refused", t("lark.document_closed")],
  [[1069304, 1069305, 1770002], "not_found", t("lark.document_gone")],
];

export function repairUrl({ id, domain }: Pick<Credentials, "id" | "domain">, scopes: string[]): string {
  return `${domain}/page/scope-apply?${new URLSearchParams({ clientID: id, scopes: scopes.join(",") })}`;
}

export function errorOf({ status, resetSeconds = 1, body }: Reply, app: Credentials): ProviderError {
  const { code = -1 } = body;
  const now = Date.now();
  if (code === QUOTA_SPENT) {
    return new ProviderError("quota", t("lark.quota"), nextMonth(now));
  }
  if (RATE_LIMITS.includes(code) || status === 429) {
    return new ProviderError("rate_limited", t("lark.rate_limited"), now + resetSeconds * 1000);
  }
  if (SCOPE_MISSING.includes(code)) {
    const scopes = body.error?.permission_violations?.map(({ subject }) => subject) ?? [];
    return new ProviderError(
      "refused",
      t("lark.repair", { problem: t("lark.lacks_a_scope"), link: repairUrl(app, scopes) }),
    );
  }
  const [, failure, problem] = REFUSALS.find(([codes]) => codes.includes(code)) ?? [];
  if (failure && problem) return new ProviderError(failure, t("lark.refusal", { problem, code }));
  if (body.code === undefined) return new ProviderError("provider", t("lark.not_lark", { status }), now);
  const retryAt = TRANSIENT.includes(code) || status >= 500 ? now : undefined;
  return new ProviderError("provider", t("lark.error", { status, code }), retryAt);
}

/** Midnight UTC on the 1st, by when it is the 1st in China too. */
function nextMonth(now: number): number {
  const date = new Date(now);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}
