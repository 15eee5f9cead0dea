// A conversation in terms that belong to no model API. Each wire translates these to and from its own fields.

/** What a service wants back unchanged, such as a signature. Only the wire that it names can read `data`. */
export type WireState = { wire: string; data: Record<string, unknown> };

/** `arguments` is JSON text, exactly as the model wrote it. */
export type ToolCall = { id: string; name: string; arguments: string; state?: WireState };

export type ToolDefinition = { name: string; description: string; parameters: object };

export type Block =
  | { type: "text"; text: string }
  /** For people to read. What the service wants back of its reasoning is in a `state` block. */
  | { type: "reasoning"; text: string }
  /** A file in the session's `images/`. */
  | { type: "image"; name: string }
  | { type: "call"; call: ToolCall }
  | { type: "result"; callId: string; text: string; failed?: true }
  | { type: "state"; state: WireState };

export type Role = "user" | "assistant" | "tool";

export type ModelMessage<Part = Block> = { role: Role; blocks: Part[] };

/** Images play no part here, so they may be in any form. */
type Blocks = readonly (Block | { type: "image" })[];

/** The words of a message or a result. */
export function textIn(blocks: Blocks): string {
  return blocks.map((block) => (block.type === "text" || block.type === "result" ? block.text : "")).join("");
}

export function reasoningIn(blocks: Blocks): string {
  return blocks.map((block) => (block.type === "reasoning" ? block.text : "")).join("");
}

export function callsIn(blocks: Blocks): ToolCall[] {
  return blocks.filter((block) => block.type === "call").map(({ call }) => call);
}

/** What other agents call a file tool's `path`. The tools take each of these for it. */
export const PATH_NAMES = [
  "file_path",
  "filePath",
  "absolute_path",
  "target_file",
  "file",
  "filename",
  "dir_path",
  "directory",
];

/** The file or folder that a call names, under whichever name the model gave the argument. */
export function pathOf(call: ToolCall): string | undefined {
  const args: Record<string, unknown> = JSON.parse(call.arguments);
  return ["path", ...PATH_NAMES].map((name) => args[name]).find((value) => typeof value === "string");
}

/** The arguments that best say what a call is about, most telling first. */
const TARGET_ARGUMENTS = [
  "command",
  "cmd",
  "pattern",
  "query",
  "url",
  "question",
  "task",
  "path",
  "name",
  "id",
  ...PATH_NAMES,
];

/** What a call is about, for a row that sums it up. */
export function targetOf(call: ToolCall): string {
  const args: Record<string, unknown> = JSON.parse(call.arguments);
  const values = [...TARGET_ARGUMENTS.map((name) => args[name]), ...Object.values(args)];
  return values.find((value) => typeof value === "string") ?? "";
}

export const MAX_MESSAGE_CHARS = 1_000_000;
/** An image over `bytes` is scaled down, if it is within `scalableBytes`. */
export const IMAGE_LIMITS = { bytes: 5 * 1024 * 1024, scalableBytes: 50 * 1024 * 1024, perMessage: 8 };

/** Of any other file that goes with a message. */
export const MAX_ATTACHED_BYTES = 200 * 1024 * 1024;
