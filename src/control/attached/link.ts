import type { Person } from "../../agent/loop/gate.ts";
import type { AttachmentView, ItemEvent } from "../../protocol/attached.ts";
import type { Text } from "../../protocol/text.ts";
import type { Usage } from "../../protocol/usage.ts";
import type { Queue } from "./queue.ts";

/** An open way to a host. None of them can start or resume a runtime. */
export type Link = {
  /** Hands over whatever the host can take now. */
  pump(): void;
  /** Only where the capability is declared. */
  interrupt?(): Promise<void>;
  /** Where the host keeps a queue of its own: takes out of it what was handed over and is no longer wanted. */
  takeBack?(): Promise<void>;
  close(): void;
};

/** What a link reads from its attachment, and tells it. */
export type Port = {
  queue: Queue;
  person: Person;
  isHeld(): boolean;
  show(event: ItemEvent): void;
  /** An answer or a call that is cut short gets no end of its own. */
  closeRows(): void;
  report(state: { lifecycle: "ready" | "running" } & Pick<AttachmentView, "policy">): void;
  used(usage: Usage): void;
  /** Sends the person's words to the running turn. */
  steer(text: string): void;
  /** The host is gone, and the link is no more use. */
  lose(why: Text): void;
};
