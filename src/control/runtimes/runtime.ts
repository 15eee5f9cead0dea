import type { Person } from "../../agent/loop/gate.ts";
import type { Tool } from "../../agent/tools/tool.ts";
import type { Bounds } from "../../agent/turn-setup.ts";
import type { Usage } from "../../protocol/chat.ts";
import type { FailureReport } from "../../protocol/failure.ts";
import type { ExecutionMode, RuntimeCapabilities, RuntimeKind, RuntimeProbe } from "../../protocol/runtimes.ts";
import type { Settings } from "../../system/settings.ts";
import type { Chat } from "../ingress/chat.ts";

/** All that the supervisor knows of whatever runs a model. Every method rejects with a `Failure`. */
export type Runtime = {
  kind: RuntimeKind;
  mode: ExecutionMode;
  capabilities: RuntimeCapabilities;
  probe(): Promise<RuntimeProbe>;
  create(workspace: string, title: string): Promise<RuntimeSession>;
  /** A session that is gone is an error, never a new session. */
  resume(workspace: string, handle: string): Promise<RuntimeSession>;
  /** How a connector reaches a session. Without it, nothing from a connector does. */
  chat?(workspace: string, handle: string): Chat;
};

export type RuntimeSession = {
  /** Opaque, and private to the owner. */
  handle: string;
  /** Runs one bounded turn. When it settles, nothing that the turn started still runs. */
  submit(request: TurnRequest): Promise<TurnEnding>;
  /** Adds the person's words to the running turn, or to the next. */
  steer(text: string): void;
  interrupt(): void;
  close(): Promise<void>;
};

/** Writes inside the workspace and the `bounds` are already granted. `person` hears of anything more, and of questions. */
export type TurnRequest = {
  text: string;
  settings: Settings;
  tools: Tool[];
  person: Person;
  bounds: Bounds;
  onEvent(event: RuntimeEvent): void;
};

/** `write` comes before each call that may change the workspace. */
export type RuntimeEvent = { type: "usage"; usage: Usage } | { type: "write" };

/** `reply` is the last thing that the model said. */
export type TurnEnding = { turn_id?: string; reply?: string } & (
  | { reason: "completed" | "interrupted" }
  /** It ran into a limit of the turn. `why` is a sentence. */
  | { reason: "limit"; why: string }
  /** With `retry_at`, waiting until then may mend it. */
  | { reason: "failed"; failure: FailureReport; retry_at?: number }
);
