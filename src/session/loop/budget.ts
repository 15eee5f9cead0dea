import { factsOf } from "../../model/index.ts";
import type { Config, LearnedBudget, Message, Model, Usage } from "../../protocol/index.ts";
import { DEFAULT_CONTEXT_CHARS, Failure, t } from "../../protocol/index.ts";
import { MIN_BUDGET, tokensOf } from "../context/size.ts";
import type { View } from "../context/view.ts";
import type { Turn } from "./turn.ts";

/** How much history a request may hold. `maxTokens` bounds the whole request, unless the person has set the budget. */
export type Budget = { chars: number; maxTokens?: number };

/** About what the system prompt and the tools take. */
const FRAME_TOKENS = 4000;
/**
 * Characters of budget for each token of window. Much of a large window is left empty: each request pays for all that it
 * holds, and past `AMPLE_CHARS` more history seldom helps.
 */
const CHARS_A_TOKEN = { small: 2, large: 1.2 };
const AMPLE_CHARS = 200_000;
const REPLY_TOKENS = 8192;
/** With less, a cut leaves no room for even one page of a file. */
const SMALLEST_USEFUL_BUDGET = 4000;
const SMALLEST_WINDOW = 2000;
/** `tokensOf` errs on the high side, and a refusal should not. */
const LOW_ESTIMATE = 0.85;

/** The person's limit, for the profile or in general; else what the model's window gives; else the default. */
export function contextBudget(config: Config, model?: Model): Budget {
  const limit = model?.contextCharLimit ?? config.contextCharLimit;
  const { window, maxOutput = REPLY_TOKENS } = model ? factsOf(model) : {};
  if (limit !== undefined || window === undefined)
    return { chars: Math.max(MIN_BUDGET, limit ?? DEFAULT_CONTEXT_CHARS) };
  const tokens = window - FRAME_TOKENS;
  const small = Math.min(AMPLE_CHARS, tokens * CHARS_A_TOKEN.small);
  return {
    chars: Math.floor(Math.max(SMALLEST_USEFUL_BUDGET, small, tokens * CHARS_A_TOKEN.large)),
    maxTokens: window - Math.min(maxOutput, window / 4),
  };
}

// After an overflow the context budget is lowered. The lower budget is stored on the reply and not on the request,
// since only a reply proves that the service accepts that much. Otherwise one failed turn would leave the session with
// the smallest budget for good.

/** What the last reply stored, unless the model or the configured budget has changed since. */
export function lastBudget(
  newestFirst: Iterable<Message>,
  model: string | undefined,
  configured: number,
): LearnedBudget {
  for (const message of newestFirst) {
    if (message.role !== "assistant" || message.unfinished) continue;
    if (message.model === model && message.budget?.configured === configured) return message.budget;
    break;
  }
  return { configured, learned: configured };
}

/**
 * The budget to store on the next reply. One long message can push `budget` far below what the service has accepted.
 */
export function budgetToKeep(view: View | undefined, configured: number, budget: number): LearnedBudget | undefined {
  const learned = Math.min(configured, Math.max(budget, view?.chars ?? 0));
  const fitted = view && view.budget < budget ? view.budget : undefined;
  return (fitted ?? learned) < configured ? { configured, learned, fitted } : undefined;
}

/** Some servers take a request that is larger than their window, and drop its start, and so the task, without a word. */
export function refuseSmallWindow({ model, budget, thread }: Turn, view: View, wasCut: boolean): void {
  const { window } = factsOf(model);
  if (window === undefined) return;
  const isOurs = budget.maxTokens !== undefined;
  // The person's limit outranks the window. Then only what no limit can shorten counts: the prompt, tools and task.
  const tokens = isOurs ? tokensOf(view.pieces) : tokensOf(view.pieces.slice(0, 1)) + taskTokens(thread.history);
  if (tokens * LOW_ESTIMATE > window || (isOurs && wasCut && view.budget < SMALLEST_USEFUL_BUDGET))
    throw new Failure("overflow", t("model.window_too_small", { model: model.model, window }));
}

function taskTokens(history: readonly Message[]): number {
  const task = history.findLast((message) => message.role === "user" && message.author === "person");
  return tokensOf([{ bytes: Buffer.from(task?.content ?? ""), images: 0, imageBytes: 0 }]);
}

/** Where the window is not known, only the service's count of tokens shows that it drops text. */
export function seemsTruncated({ input, estimated }: Usage, view: View): boolean {
  return !estimated && input >= SMALLEST_WINDOW && input * 2 < tokensOf(view.pieces);
}
