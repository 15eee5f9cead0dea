import type { IncomingHttpHeaders } from "node:http";
import type { FailureCode } from "../protocol/index.ts";
import { type Text, t } from "../protocol/index.ts";
import { fieldsOf, textOf } from "../system/index.ts";
import { ProviderFailure, type Retry } from "./failure.ts";
import { askedWait } from "./waits.ts";

const EXPLANATIONS = {
  bad_key: t("model.bad_key"),
  bad_model: t("model.unknown"),
  bad_config: t("model.not_reached"),
  quota: t("model.quota"),
  rate_limited: t("model.rate_limited"),
  unavailable: t("model.unavailable"),
  overflow: t("model.overflow"),
  reasoning_required: t("model.reasoning_required"),
  content_filter: t("model.content_filter"),
  provider: t("model.refused"),
} satisfies Partial<Record<FailureCode, Text>>;

type Code = keyof typeof EXPLANATIONS;

const OVERFLOW_WORDINGS = [
  "context_length_exceeded|OutofContextError|model_context_window_exceeded|^1261 ",
  "exceeds the context window|maximum context length|greater than the context length",
  "exceeds the available context size|context size has been exceeded",
  "input token count.{0,40}exceeds the maximum|exceed max message tokens|exceeded model token limit",
  "range of input length should be|prompt (is )?too long|prompt exceeds max length",
];

/** Tried in order on "CODE TYPE MESSAGE", and before the status, which services get wrong. */
const BY_WORDING: [RegExp, Code][] = [
  [/insufficient_quota|^(Account)?QuotaExceeded|SetLimitExceeded|AccountOverdue|InvalidSubscription|^1308 /, "quota"],
  // No wait makes room for a request that is larger than the whole of a minute's allowance.
  [/Request too large for .{0,200}tokens per min/, "overflow"],
  [/rate.?limit|RequestBurstTooFast/i, "rate_limited"],
  [new RegExp(OVERFLOW_WORDINGS.join("|"), "i"), "overflow"],
  [/reasoning_content.{0,80}(missing|passed back|required)|missing.{0,40}reasoning_content/i, "reasoning_required"],
  [/SensitiveContentDetected|content_filter|content_policy_violation/, "content_filter"],
  [/AuthenticationError|InvalidAccountStatus|invalid_api_key|API key not valid/, "bad_key"],
  [/UnsupportedModel|ModelNotOpen|InvalidEndpointOrModel|model_not_found/, "bad_model"],
  // llama.cpp gives these the status of an outage, but they never pass.
  [/input is not supported|requires --jinja/, "provider"],
];

const BY_STATUS: Record<number, Code> = {
  401: "bad_key",
  402: "quota",
  403: "bad_key",
  404: "bad_model",
  407: "bad_config",
  408: "unavailable",
  409: "unavailable",
  413: "overflow",
  429: "rate_limited",
};

/** A service that asks for a longer wait than this is left to the person. */
const LONGEST_WAIT_MS = 5 * 60_000;

/** Makes sense of an error from the service. `body` is its JSON or else its text. In a stream, `status` is 200. */
export function serviceFailure(body: unknown, status = 200, headers: IncomingHttpHeaders = {}): ProviderFailure {
  const error = unwrap(body);
  const meant = status === 200 ? statusInside(error) : status;
  const words = `${error.code} ${error.type} ${error.message}`;
  const code = BY_WORDING.find(([wording]) => wording.test(words))?.[1] ?? codeOfStatus(meant);

  const retryAfterMs = code === "overflow" ? 0 : Math.ceil(askedWait(status, headers, error.message));
  const tooLong = retryAfterMs > LONGEST_WAIT_MS;
  const said = [status !== 200 && `HTTP ${status}`, error.code !== `${status}` && error.code, error.message];
  const sentences = [
    EXPLANATIONS[code],
    tooLong && t("model.retry_after", { time: new Date(Date.now() + retryAfterMs).toString() }),
    headers.location && t("model.redirects", { address: headers.location }),
    t("model.said", { words: said.filter(Boolean).join(", ") }),
  ];
  const retry = tooLong ? "never" : retryOf(code, headers["x-should-retry"]);
  return new ProviderFailure(
    code,
    sentences.filter((sentence) => typeof sentence === "object"),
    { retry, retryAfterMs },
  );
}

type ServiceError = { code: string; type: string; message: string };

function unwrap(body: unknown): ServiceError {
  const outer = Array.isArray(body) ? body[0] : body;
  const inner = fieldsOf(outer).error ?? outer;
  const { code, type, message, detail, metadata } = fieldsOf(inner);
  const said = textOf(inner) || textOf(message) || JSON.stringify(detail ?? (inner || undefined));
  return {
    code: typeof code === "number" ? String(code) : textOf(code),
    type: textOf(type),
    // A router keeps the real cause in `metadata.raw`.
    message: [said, textOf(fieldsOf(metadata).raw)].filter(Boolean).join(" "),
  };
}

function statusInside({ code, type }: ServiceError): number {
  if (/^[45]\d\d$/.test(code)) return Number(code);
  return type === "invalid_request_error" || code === "InvalidParameter" ? 400 : 500;
}

function codeOfStatus(status: number): Code {
  if (status < 400) return "bad_config";
  return BY_STATUS[status] ?? (status < 500 ? "provider" : "unavailable");
}

function retryOf(code: Code, shouldRetry: unknown): Retry {
  if (shouldRetry === "false") return "never";
  const passes = code === "rate_limited" || code === "unavailable" || (code === "provider" && shouldRetry === "true");
  return passes ? "until_back" : "never";
}
