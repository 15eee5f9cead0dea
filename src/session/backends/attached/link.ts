import type { AttachmentView, Text, Usage } from "../../../protocol/index.ts";
import type { Person } from "../../loop/gate.ts";
import type { Deliveries } from "./deliveries.ts";
import type { Recorder } from "./recorder.ts";

// All that a new kind of host must implement: a function from a `Port` to a `Link`.

/** An open connection to a host. */
export type Link = {
  /** Hands over whatever input the host can take now. */
  pump(): void;
  /** Only where the capability is declared. */
  interrupt?(): Promise<void>;
  /** Where the host keeps a queue of its own: takes out of it what was handed over and is no longer wanted. */
  takeBack?(): Promise<void>;
  close(): void;
};

/** What a link takes from its session, and tells it. */
export type Port = {
  deliveries: Deliveries;
  recorder: Recorder;
  person: Person;
  /** After an interrupt, nothing is handed over until the person says so. */
  isHeld(): boolean;
  report(state: { lifecycle: "ready" | "running" } & Pick<AttachmentView, "policy">): void;
  used(usage: Usage): void;
  /** Sends the person's words to the running turn. */
  steer(text: string): void;
  /** The host is gone, and the link is no more use. */
  lose(why: Text): void;
};
