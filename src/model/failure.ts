import { Failure, type FailureCode, type Text, t } from "../protocol/index.ts";

/** Whether sending the same request again can help: not at all, on a new connection, with luck, or after an outage. */
export type Retry = "never" | "at_once" | "few_times" | "until_back";

type Details = { retry?: Retry; retryAfterMs?: number; sent?: boolean };

/** Why one attempt at a model request failed. */
export class ProviderFailure extends Failure {
  readonly retry: Retry;
  /** The least wait that the service asked for. */
  readonly retryAfterMs: number;
  /** False when no connection was made, so that no byte of the request left this machine. */
  readonly sent: boolean;

  constructor(code: FailureCode, text: Text, { retry = "never", retryAfterMs = 0, sent = true }: Details = {}) {
    super(code, text);
    this.retry = retry;
    this.retryAfterMs = retryAfterMs;
    this.sent = sent;
  }
}

/** A reply that arrived but makes no sense. The next one may. */
export function badReply(text: Text): ProviderFailure {
  return new ProviderFailure("provider", text, { retry: "few_times" });
}

/** A reason for ending that is not known to mean success, such as Gemini's `MALFORMED_FUNCTION_CALL`. */
export function unknownFinish(reason: string): ProviderFailure {
  return badReply(t("model.unknown_finish", { words: reason }));
}

/** A reply is refused past this many characters, so that a server that never stops cannot fill the memory. */
const MAX_REPLY_CHARS = 16_000_000;

export function checkReplySize(chars: number): void {
  if (chars <= MAX_REPLY_CHARS) return;
  throw new ProviderFailure("too_large", t("model.reply_too_large"));
}

/** Names a body that is a web page, whose markup would tell the person nothing. */
export function webPageIn(body: string): Text | undefined {
  if (!/^\s*<(!doctype|html|head|body|title|h1)\b/i.test(body)) return undefined;
  const title = /<(?:title|h1)\b[^<>]*>([^<]{1,200})</i.exec(body)?.[1]?.trim();
  return title ? t("model.titled_page", { title }) : t("model.web_page");
}
