import type { IncomingHttpHeaders } from "node:http";
import type { FailureCode } from "../protocol/index.ts";
import { type Text, t } from "../protocol/index.ts";
import { fieldsOf, textOf } from "../system/index.ts";
import { ProviderFailure, type Retry, webPageIn } from "./failure.ts";
import { askedWait } from "./waits.ts";

const EXPLANATIONS = {
  bad_key: t("model.bad_key"),
  bad_model: t("model.unknown"),
  bad_config: t("model.not_reached"),
  wrong_path: t("model.wrong_path"),
  quota: t("model.quota"),
  rate_limited: t("model.rate_limited"),
  unavailable: t("model.unavailable"),
  overflow: t("model.overflow"),
  reasoning_required: t("model.reasoning_required"),
  reasoning_void: t("model.reasoning_void"),
  content_filter: t("model.content_filter"),
  provider: t("model.refused"),
} satisfies Partial<Record<FailureCode | "wrong_path", Text>>;

type Cause = keyof typeof EXPLANATIONS;

const anyOf = (...wordings: string[]): RegExp => new RegExp(wordings.join("|"), "i");

/** Qwen gives its limit of tokens a minute the code of OpenAI's empty account. Only the rest tells them apart. */
const THROTTLE = anyOf("insufficient_quota.*(aliyun|alibabacloud|#token-limit)", "allocated quota exceeded");

const SPENT = anyOf(
  "\\b(insufficient_quota|exceeded_current_quota_error|usage_limit_reached|billing_error|Arrearage)\\b",
  "^(Account)?QuotaExceeded|SetLimitExceeded|AccountOverdue|InvalidSubscription|FreeTierOnly|^(1113|1308|1309|1310) ",
  "(reached|exceeded) your .{0,30}usage limit|usage limit (reached|exceeded)",
  "credit balance is too low|insufficient (account )?(balance|credits)|used all available credits|余额不足",
);

const OVERFLOW = anyOf(
  "\\b(context_length_exceeded|OutofContextError|model_context_window_exceeded|request_too_large)\\b|^1261 ",
  "(exceeds?|exceeded|greater than|longer than) (the |this )?(model'?s? |available |max(imum)? )*context (window|length|size|limit)",
  "maximum (context|prompt) length|context (window|length|size) (exceeds|(has been )?exceeded)",
  "input token count.{0,40}exceeds the maximum|exceed max message tokens|exceeded model token limit",
  "range of input length should be|(prompt|input) (is )?too long|prompt exceeds max length",
  "reduce the length of the messages|tokens \\+ .?max_new_tokens.? must be",
);

/** Tried in order on "CODE TYPE MESSAGE", and before the status, which services get wrong. */
const BY_WORDING: [RegExp, Cause][] = [
  // The refusal of a tool quotes its name and schema, which may hold any of the words below.
  [
    /invalid (schema for|function|tool)|invalid_function_parameters|\btools(\.|\[)\d|function_declarations/i,
    "provider",
  ],
  [/(free|hour|week|month) allocated quota exceeded|free (tier|quota).{0,40}exhausted/i, "quota"],
  [THROTTLE, "rate_limited"],
  [SPENT, "quota"],
  // No wait makes room for a request that is larger than the whole of a minute's allowance.
  [/Request too large for .{0,200}tokens per min/, "overflow"],
  // In the code or the type, or as prose. Joined by a dash or an underscore in the message, it may be a name.
  [/^(\S* )?\S*rate.?limit|\brate limit|\brate_limit_(error|exceeded)\b|RequestBurstTooFast/i, "rate_limited"],
  [OVERFLOW, "overflow"],
  [/reasoning_content.{0,80}(missing|passed back|required)|missing.{0,40}reasoning_content/i, "reasoning_required"],
  [
    /bound to a different conversation|invalid.{0,4}(signature|data).{0,20}thinking|invalid_encrypted_content/i,
    "reasoning_void",
  ],
  [
    /encrypted content.{0,80}could not be|without its required .{0,20}item|Item with id .{0,80}not found/i,
    "reasoning_void",
  ],
  [/SensitiveContentDetected|\b(content_filter|content_policy_violation|data_inspection_failed)\b/, "content_filter"],
  [/Authentication_?Error|InvalidAccountStatus|\binvalid_api_key\b|API key not valid/i, "bad_key"],
  [/UnsupportedModel|ModelNotOpen|InvalidEndpointOrModel|DeploymentNotFound|^1211 /, "bad_model"],
  [/\b(model_not_found|model_decommissioned|invalid_model)\b|model not exist|not a valid model/i, "bad_model"],
  // LM Studio says this under HTTP 200.
  [/Unexpected endpoint or method/, "wrong_path"],
  // llama.cpp gives these the status of an outage, but they never pass.
  [/input is not supported|requires --jinja/, "provider"],
];

/** How web servers and routers word a 404. One that is about a model says so. */
const NO_SUCH_PATH = /^$|^\s*<|not.?found|\b(url|path|route|page)\b|cannot post/i;
const NAMES_A_MODEL = /(?<![/\w.-])models?\b(?!-)|模型/i;

const BY_STATUS: Record<number, Cause> = {
  401: "bad_key",
  402: "quota",
  403: "bad_key",
  404: "bad_model",
  405: "wrong_path",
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
  const cause = causeOf(error, status === 200 ? statusInside(error) : status);
  const code = cause === "wrong_path" ? "bad_config" : cause;

  const retryAfterMs = code === "overflow" ? 0 : Math.ceil(askedWait(status, headers, error.message));
  const tooLong = retryAfterMs > LONGEST_WAIT_MS;
  const said = [status !== 200 && `HTTP ${status}`, error.code !== `${status}` && error.code, error.message];
  const page = webPageIn(error.message);
  const sentences = [
    EXPLANATIONS[cause],
    tooLong && t("model.retry_after", { time: new Date(Date.now() + retryAfterMs).toString() }),
    headers.location && t("model.redirects", { address: headers.location }),
    page
      ? t("model.sent_page", { status: String(status), page })
      : t("model.said", { words: said.filter(Boolean).join(", ") }),
  ];
  const retry = tooLong ? "never" : retryOf(cause, headers["x-should-retry"]);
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

function causeOf({ code, type, message }: ServiceError, status: number): Cause {
  // A site's own page may well speak of models.
  if (status === 404 && webPageIn(message)) return "wrong_path";
  const worded = BY_WORDING.find(([wording]) => wording.test(`${code} ${type} ${message}`));
  if (worded) return worded[1];
  if (status < 400) return "bad_config";
  if (status === 404 && NO_SUCH_PATH.test(message) && !NAMES_A_MODEL.test(message)) return "wrong_path";
  return BY_STATUS[status] ?? (status < 500 ? "provider" : "unavailable");
}

function retryOf(code: Cause, shouldRetry: unknown): Retry {
  if (shouldRetry === "false") return "never";
  const passes = code === "rate_limited" || code === "unavailable" || (code === "provider" && shouldRetry === "true");
  return passes ? "until_back" : "never";
}
