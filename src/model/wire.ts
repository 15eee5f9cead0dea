import type { IncomingHttpHeaders } from "node:http";
import type { Block, Model, ModelMessage, ToolDefinition, Usage } from "../protocol/index.ts";
import type { Fields } from "../system/index.ts";
import type { ProviderFailure } from "./failure.ts";

/**
 * One model API. Connecting, retrying and splitting the stream into events are the same for all of them.
 * Recorded requests are rebuilt by encoding them again, so what a released wire encodes must never change.
 */
export type Wire = {
  /** Where to post, given the path of the base URL. */
  path(base: string): string;
  /** The key is empty for a server that needs none. */
  headers(key: string): Record<string, string>;
  /** What each request sets, unless the profile's options say otherwise. `cacheKey` names the conversation. */
  options(model: Model, cacheKey?: string): Fields;
  /** Its reasoning stays good when what came before it changes. */
  reasoningSurvivesCuts?: true;
  /** The body before the conversation is added. Its last field must be the list that the messages go into. */
  encodeFrame(frame: WireFrame): object;
  /** The list's items for one message. Each message is encoded once, on its own. Skip the state of other wires. */
  encodeMessage(message: WireMessage): object[];
  /** The list's items for all the results of one reply. */
  encodeResults(results: WireResult[]): object[];
  createDecoder(onDelta: OnDelta): Decoder;
  /** What an HTTP error means. `body` is its JSON, or else its text. */
  classify(body: unknown, status: number | undefined, headers: IncomingHttpHeaders): ProviderFailure;
};

/** Everything in a request but the conversation. */
export type WireFrame = { model: string; options: Fields; system?: string; tools: ToolDefinition[] };

export type Image = { type: "image"; mediaType: string; base64: string };

/** A message with its images loaded. */
export type WireMessage = ModelMessage<Exclude<Block, { type: "image" }> | Image>;

export type WireResult = Extract<Block, { type: "result" }> & { images: Image[] };

export type OnDelta = (kind: "text" | "reasoning", text: string) => void;

/** Puts one reply together. */
export type Decoder = {
  /** Takes the JSON of one event, or of a whole reply that was not streamed. Throws if it is an error. */
  add(event: unknown): void;
  /** About how many characters have come. It grows only with real progress. */
  size(): number;
  /** Whether the model has said that its reply is complete. */
  finished(): boolean;
  /** Whether the last event has come, in an API whose streams do not end with `[DONE]`. */
  ended?(): boolean;
  /** What the service has counted, if it has said. */
  usage(): Usage | undefined;
  /** Throws unless the reply is whole and can be acted on. The request's size serves to estimate missing usage. */
  reply(requestBytes: number): Reply;
};

/**
 * A call's id is the service's own, so it may be empty or repeated, and its arguments may not be JSON.
 * `finish` is `length` if the text reached the output limit, and otherwise the service's own word.
 * With `pause_turn` the model has more to say.
 */
export type Reply = { blocks: Block[]; usage: Usage; finish: string; servedBy?: string };

export function bearer(key: string): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export function dataUrl({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`;
}

/** What `wire` kept of a reply. */
export function stateIn(blocks: WireMessage["blocks"], wire: string): Fields | undefined {
  return blocks.filter((block) => block.type === "state").find(({ state }) => state.wire === wire)?.state.data;
}
