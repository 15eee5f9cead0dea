import type { Goals } from "../goals/index.ts";
import { inLanguage, type Language, type Text } from "../protocol/index.ts";
import type { Card, Connector } from "./contract.ts";
import type { Connection, Store } from "./store.ts";

/** An approval, question or gate that waits for a person. */
export type PendingRequest = Omit<Card, "key"> & { id: string; takesWords: boolean };

/** The "Needs you" list, as one agent's connection sees it. */
export type Requests = {
  pendingFor(goal: string, agent: string): PendingRequest[];
  /** Answers with a choice's index, or with free text. False if the request no longer waits. */
  decide(ask: string, answer: number | string): Promise<boolean>;
};

/** What the steps that capture, deliver and answer an event share. */
export type Context = {
  store: Store;
  goals: Goals;
  requests: Requests;
  /** The person's, in which Longhaul's own words go out. */
  language(): Language;
  connectorOf(connection: Connection): Connector;
  /** Learns whether the goal's documents have newer revisions. */
  checkMaterials(goal: string): Promise<void>;
  /** The cards whose press is being carried out. */
  deciding: Set<string>;
  /** To be called after each change to a connection or its events has been committed. */
  changed(connection: string): void;
};

export function say({ language }: Context, text: Text): string {
  return inLanguage(text, language());
}
