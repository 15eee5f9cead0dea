import type { DraftFacts, DraftScope, DraftView, Target } from "./computer.ts";
import type { Text } from "./text.ts";

/** A `write` changes something outside Longhaul, so it runs only inside an attempt and leaves a receipt. */
export type OperationView = { id: string; effect: "read" | "write" };

export type CapabilityView = { id: string; operations: OperationView[] };

export type ExtensionView = {
  id: string;
  version: string;
  revision: string;
  /** `failed` is enabled, but has not passed the doctor. `problem` says why. */
  state: "disabled" | "ready" | "failed";
  problem?: string;
  i18n?: Text;
  /** The command line or the address of its server. */
  target: string;
  capabilities: CapabilityView[];
  /** The revisions that a rollback can return to, newest first. */
  earlier: { revision: string; version: string }[];
};

/** What one goal may use of one capability. Only computer use has a `draft`. */
export type Binding = {
  capability: string;
  operations: string[];
  extension: string;
  revision: string;
  draft?: DraftScope & { consent: string; allowed_at?: number };
};

/** Only a `ready` binding gives tools. `unconsented`: observations would now go to another model than was agreed. */
export type BindingState = "ready" | "missing" | "disabled" | "failed" | "changed" | "unconsented";

/** `dropped` are the operations that binding it again has just taken away. */
export type BindingView = Omit<Binding, "draft"> & { target?: Target; state: BindingState; dropped?: string[] };

/** It holds no argument, result or text from a screen. `evidence` is the digest of those. */
export type ReceiptView = Pick<Binding, "capability" | "extension" | "revision"> & {
  id: string;
  goal: string;
  todo: string;
  agent: string;
  attempt: number;
  operation: string;
  /** `pending` is the intent, which is on disk before anything is sent. */
  status: "pending" | "committed" | "failed" | "unknown";
  /** The outcome was unknown, and the person said what it was. */
  reconciled?: true;
  evidence: string;
  draft?: DraftFacts;
  at: number;
};

/** An operation as a model is offered it. */
export type OfferedTool = { name: string; description: string; parameters: object };

export type CallResult = { text: string; failed: boolean };

export type CapabilityNews =
  /** One was installed, changed or removed. */
  | { type: "extensions" }
  /** All that agents are drafting now. */
  | { type: "computer"; drafts: DraftView[] };
