import { type Block, t, type Usage } from "../../protocol/index.ts";
import { countOf, type Fields, fieldsOf, isFields, listOf, textOf } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { badReply, checkReplySize, type ProviderFailure, unknownFinish } from "../failure.ts";
import { checkUsable, estimatedUsage } from "../replies.ts";
import type { Decoder, OnDelta, Reply } from "../wire.ts";

/** The name that this wire's state goes by. */
export const RESPONSES = "responses";

/** A reply may have several messages, such as a comment and then the answer. */
export const BETWEEN_MESSAGES = "\n\n";

/** An output item, and the text or arguments that were streamed for it. Once it is done, the item itself has them. */
type Part = { item: Fields; streamed: string; done?: boolean };

type Kind = Parameters<OnDelta>[0];

/** `shown` names the paragraph that each kind of delta last belonged to. `response` is the final one. */
type Draft = { parts: Map<unknown, Part>; shown: Partial<Record<Kind, string>>; response?: Fields; size: number };

const DELTAS: Record<string, Kind | "arguments"> = {
  "response.output_text.delta": "text",
  "response.refusal.delta": "text",
  "response.reasoning_summary_text.delta": "reasoning",
  "response.reasoning_text.delta": "reasoning",
  "response.function_call_arguments.delta": "arguments",
};

/** Codes of a failed response that blame the request, so that sending it again is no use. */
const REQUEST_AT_FAULT = /^(invalid|unsupported|image|empty_image|failed_to_download)|_policy$/;

export function createDecoder(onDelta: OnDelta): Decoder {
  const draft: Draft = { parts: new Map(), shown: {}, size: 0 };
  const ended = (): boolean => draft.response !== undefined;
  return {
    add(event) {
      if (!ended()) addEvent(draft, fieldsOf(event), onDelta);
      checkReplySize(draft.size);
    },
    size: () => draft.size,
    finished: ended,
    ended,
    usage: () => usageOf(fieldsOf(draft.response?.usage)),
    reply: (requestBytes) => finishReply(draft, requestBytes, onDelta),
  };
}

function addEvent(draft: Draft, event: Fields, onDelta: OnDelta): void {
  const type = textOf(event.type);
  const response = event.object === "response" ? event : fieldsOf(event.response);
  const error = event.error || response.error || (type === "error" && event);
  if (error || type === "response.failed") throw streamFailure(error || "the response failed");

  if (type === "response.output_item.added" || type === "response.output_item.done") {
    const item = fieldsOf(event.item);
    const done = type.endsWith("done");
    Object.assign(partOf(draft, event.output_index ?? item.id ?? item.call_id), { item, done });
    draft.size += JSON.stringify(item).length;
  } else if (type === "response.completed" || type === "response.incomplete" || response === event) {
    draft.response = { status: type.slice("response.".length), ...response };
  } else {
    addDelta(draft, event, onDelta);
  }
}

function streamFailure(error: unknown): ProviderFailure {
  const isFinal = REQUEST_AT_FAULT.test(textOf(fieldsOf(error).code));
  return serviceFailure({ error: isFinal ? { ...fieldsOf(error), type: "invalid_request_error" } : error });
}

/** Some hosts give an item a new id in each event, so its index counts first. */
function partOf({ parts }: Draft, key: unknown): Part {
  const part = parts.get(key) ?? { item: { type: "message" }, streamed: "" };
  parts.set(key, part);
  return part;
}

function addDelta(draft: Draft, event: Fields, onDelta: OnDelta): void {
  const [kind, text] = [DELTAS[textOf(event.type)], textOf(event.delta)];
  if (!kind || !text) return;
  const key = event.output_index ?? event.item_id;
  draft.size += text.length;
  if (kind !== "reasoning") partOf(draft, key).streamed += text;
  if (kind === "arguments") return;
  const paragraph = `${key} ${event.summary_index}`;
  onDelta(kind, (draft.shown[kind] ?? paragraph) === paragraph ? text : BETWEEN_MESSAGES + text);
  draft.shown[kind] = paragraph;
}

function finishReply(draft: Draft, requestBytes: number, onDelta: OnDelta): Reply {
  const { response } = draft;
  if (!response) throw badReply(t("model.unfinished_reply"));
  const finish = finishOf(response);
  const blocks = blocksOf(outputOf([...draft.parts.values()], listOf(response.output).map(fieldsOf)));
  checkUsable(blocks, finish);
  for (const block of blocks) {
    const isUnseen = (block.type === "text" || block.type === "reasoning") && block.text && !draft.shown[block.type];
    if (isUnseen) onDelta(block.type, block.text);
  }
  const usage = usageOf(fieldsOf(response.usage)) ?? estimatedUsage(requestBytes, draft.size);
  return { blocks, usage, finish, servedBy: textOf(response.model) || undefined };
}

function finishOf({ status, incomplete_details }: Fields): string {
  if (status === "completed") return status;
  const why = textOf(fieldsOf(incomplete_details).reason) || textOf(status);
  if (why === "max_output_tokens") return "length";
  if (why === "content_filter") throw serviceFailure({ code: why, message: "the reply was ended early" });
  throw unknownFinish(why);
}

/** The streamed items count, unless the final response lists more. Azure has the encrypted reasoning only there. */
function outputOf(parts: Part[], listed: Fields[]): Part[] {
  if (listed.length > parts.length) {
    return listed.map(
      (item) => parts.find((part) => part.item.id === item.id && isWhole(part)) ?? { item, streamed: "" },
    );
  }
  return parts.map((part, index) => {
    const item = listed[index];
    return !isWhole(part) && item && item.type === part.item.type ? { ...part, item } : part;
  });
}

function isWhole({ item, done }: Part): boolean {
  return done === true && (item.type !== "reasoning" || Boolean(item.encrypted_content));
}

/** The state lists the items in order. A message or a call leaves its words out, since the reply has them. */
function blocksOf(parts: Part[]): Block[] {
  const texts: string[] = [];
  const thoughts: string[] = [];
  const calls: Block[] = [];
  const items = parts.map(({ item, streamed }): Fields => {
    const { type, id, phase } = item;
    if (type === "message") {
      const text = (textsOf(item.content).join("") || streamed).toWellFormed();
      if (text) texts.push(text);
      return { type, id, phase: phase ?? undefined, chars: text.length };
    }
    if (type === "function_call") {
      const args = isFields(item.arguments) ? JSON.stringify(item.arguments) : textOf(item.arguments) || streamed;
      const call = { id: textOf(item.call_id), name: textOf(item.name), arguments: args.trim() ? args : "{}" };
      calls.push({ type: "call", call });
      return { type, id };
    }
    if (type === "reasoning") thoughts.push(...textsOf(listOf(item.summary).length > 0 ? item.summary : item.content));
    return item;
  });

  const text = texts.join(BETWEEN_MESSAGES);
  const thought = thoughts.join(BETWEEN_MESSAGES).toWellFormed();
  const state = { wire: RESPONSES, data: { chars: text.length, items: replayable(items) } };
  const reasoning: Block[] = thought ? [{ type: "reasoning", text: thought }] : [];
  return [...reasoning, { type: "state", state }, { type: "text", text }, ...calls];
}

/**
 * The service has stored nothing, so it refuses reasoning that is only an id, and then the ids of the items that
 * followed. It also refuses reasoning that nothing follows.
 */
function replayable(items: Fields[]): Fields[] {
  const isReasoning = ({ type }: Fields): boolean => type === "reasoning";
  const isHollow = (item: Fields): boolean => isReasoning(item) && !item.encrypted_content && !listOf(item.content)[0];
  const kept = items.slice(0, items.findLastIndex((item) => !isReasoning(item)) + 1);
  if (!kept.some(isHollow)) return kept;
  return kept.filter(({ type }) => type === "message" || type === "function_call").map(({ id, ...item }) => item);
}

function textsOf(parts: unknown): string[] {
  if (typeof parts === "string") return [parts];
  return listOf(parts).map((part) => textOf(fieldsOf(part).text) || textOf(fieldsOf(part).refusal));
}

function usageOf({ input_tokens, input_tokens_details, output_tokens }: Fields): Usage | undefined {
  const input = countOf(input_tokens);
  if (input === 0) return undefined;
  const details = fieldsOf(input_tokens_details);
  const cached = Math.min(countOf(details.cached_tokens), input);
  const written = Math.min(countOf(details.cache_write_tokens), input - cached);
  return { input, cached, ...(written > 0 && { written }), output: countOf(output_tokens) };
}
