import { type Block, t, type Usage } from "../../protocol/index.ts";
import { countOf, type Fields, fieldsOf, listOf, parseJson, textOf } from "../../system/index.ts";
import { serviceFailure } from "../classify.ts";
import { badReply, checkReplySize, type ProviderFailure, unknownFinish } from "../failure.ts";
import { checkUsable, estimatedUsage } from "../replies.ts";
import type { Decoder, OnDelta, Reply } from "../wire.ts";

/** The name that this wire's state goes by. */
export const ANTHROPIC = "anthropic";

/** A content block on its way, and the text of its input. */
type Part = { block: Fields; json: string };

/** `parts` are in the order that they began, and `open` has them by index. */
type Draft = {
  id?: unknown;
  parts: Part[];
  open: Map<unknown, Part>;
  usage: Fields;
  stop: string;
  why: string;
  stopped: boolean;
  servedBy?: string;
  size: number;
};

/** The status that each type of error has when it does not come in a stream. */
const STATUSES: Record<string, number> = {
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
};

const FINISHES = new Set(["end_turn", "stop_sequence", "tool_use", "pause_turn", "max_tokens"]);

export function createDecoder(onDelta: OnDelta): Decoder {
  const draft: Draft = { parts: [], open: new Map(), usage: {}, stop: "", why: "", stopped: false, size: 0 };
  return {
    add(event) {
      if (!draft.stopped) addEvent(draft, fieldsOf(event), onDelta);
      checkReplySize(draft.size);
    },
    size: () => draft.size,
    finished: () => draft.stopped,
    ended: () => draft.stopped,
    usage: () => usageOf(draft.usage),
    reply: (requestBytes) => finishReply(draft, requestBytes),
  };
}

function addEvent(draft: Draft, event: Fields, onDelta: OnDelta): void {
  if (event.error) throw streamFailure(event.error);
  switch (event.type) {
    case "message":
      startMessage(draft, event, onDelta);
      draft.stopped = true;
      break;
    case "message_start":
      startMessage(draft, fieldsOf(event.message), onDelta);
      break;
    case "content_block_start":
      startBlock(draft, event.index, event.content_block, onDelta);
      break;
    case "content_block_delta":
      addDelta(draft, event.index, fieldsOf(event.delta), onDelta);
      break;
    case "message_delta":
      noteEnd(draft, fieldsOf(event.delta), event.usage);
      break;
    case "message_stop":
      draft.stopped = true;
  }
}

function streamFailure(error: unknown): ProviderFailure {
  const code = STATUSES[textOf(fieldsOf(error).type)];
  return serviceFailure({ error: code ? { code, ...fieldsOf(error) } : error });
}

/** A gateway may repeat the start. If it begins another reply in the middle of one, neither can be trusted. */
function startMessage(draft: Draft, message: Fields, onDelta: OnDelta): void {
  if (draft.parts.length > 0) {
    if (message.id !== draft.id) throw badReply(t("model.unfinished_reply"));
    return;
  }
  draft.id = message.id;
  draft.servedBy = textOf(message.model) || undefined;
  for (const [index, block] of listOf(message.content).entries()) startBlock(draft, index, block, onDelta);
  noteEnd(draft, message, message.usage);
}

function startBlock(draft: Draft, index: unknown, content: unknown, onDelta: OnDelta): void {
  const part = { block: { ...fieldsOf(content) }, json: "" };
  draft.parts.push(part);
  draft.open.set(index, part);
  draft.size += JSON.stringify(part.block).length;
  show(part.block, onDelta);
}

/** Each text in a delta continues the block's field of the same name. */
function addDelta(draft: Draft, index: unknown, delta: Fields, onDelta: OnDelta): void {
  const part = draft.open.get(index);
  // Skipping it would silently lose words or arguments.
  if (!part) throw badReply(t("model.unfinished_reply"));
  for (const [field, value] of Object.entries(delta)) {
    if (field === "type" || typeof value !== "string") continue;
    if (field === "partial_json") part.json += value;
    else part.block[field] = textOf(part.block[field]) + value;
    draft.size += value.length;
  }
  show(delta, onDelta);
}

function show({ text, thinking }: Fields, onDelta: OnDelta): void {
  if (textOf(thinking)) onDelta("reasoning", textOf(thinking));
  if (textOf(text)) onDelta("text", textOf(text));
}

/** Later counts are totals. Some hosts send zero or null for those that they gave at the start. */
function noteEnd(draft: Draft, { stop_reason, stop_details }: Fields, usage: unknown): void {
  draft.stop = textOf(stop_reason) || draft.stop;
  draft.why = textOf(fieldsOf(stop_details).explanation) || draft.why;
  for (const [name, count] of Object.entries(fieldsOf(usage))) if (count) draft.usage[name] = count;
}

function finishReply(draft: Draft, requestBytes: number): Reply {
  checkStop(draft);
  const finish = draft.stop === "max_tokens" ? "length" : draft.stop;
  const blocks = blocksOf(draft.parts);
  checkUsable(blocks, finish);
  const usage = usageOf(draft.usage) ?? estimatedUsage(requestBytes, draft.size);
  return { blocks, usage, finish, servedBy: draft.servedBy };
}

function checkStop({ stopped, stop, why }: Draft): void {
  if (!stopped || !stop) throw badReply(t("model.unfinished_reply"));
  if (FINISHES.has(stop)) return;
  if (stop !== "refusal" && stop !== "model_context_window_exceeded") throw unknownFinish(stop);
  throw serviceFailure({ code: stop === "refusal" ? "content_filter" : stop, message: why || stop });
}

/** Signed thinking, and any block that we do not know, must go back as it came and where it stood. */
function blocksOf(parts: Part[]): Block[] {
  const texts: string[] = [];
  const thoughts: string[] = [];
  const calls: Block[] = [];
  const content = parts.map(({ block, json }) => {
    if (block.type === "text") {
      texts.push(textOf(block.text).toWellFormed());
      return { type: "text", chars: textOf(block.text).length };
    }
    if (block.type === "tool_use") {
      const args = json.trim() ? json : JSON.stringify(block.input ?? {});
      calls.push({ type: "call", call: { id: textOf(block.id), name: textOf(block.name), arguments: args } });
      return { type: "tool_use" };
    }
    if (textOf(block.thinking)) thoughts.push(textOf(block.thinking).toWellFormed());
    return json ? { ...block, input: parseJson(json) } : block;
  });

  const blocks: Block[] = thoughts.length > 0 ? [{ type: "reasoning", text: thoughts.join("\n\n") }] : [];
  if (content.length > texts.length + calls.length)
    blocks.push({ type: "state", state: { wire: ANTHROPIC, data: { content } } });
  return [...blocks, { type: "text", text: texts.join("") }, ...calls];
}

function usageOf(usage: Fields): Usage | undefined {
  const [cached, written] = [countOf(usage.cache_read_input_tokens), countOf(usage.cache_creation_input_tokens)];
  const input = countOf(usage.input_tokens) + cached + written;
  return input > 0
    ? { input, cached, ...(written > 0 && { written }), output: countOf(usage.output_tokens) }
    : undefined;
}
