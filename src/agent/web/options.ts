import type { Message } from "../../protocol/records.ts";
import type { Lookup } from "./address.ts";

export type WebOptions = {
  /** All that was said so far, which tells where an address came from. */
  history(): readonly Message[];
  holdsSecret(text: string): boolean;
  /** In place of the system's DNS. */
  lookup?: Lookup;
};
