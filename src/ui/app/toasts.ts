import { type FailureReport, reportOf } from "../../protocol/index.ts";
import { createStore } from "../store.ts";

/** The latest failure that has no better place to show. It stays until the person closes it, or sends a message. */
export const toast = createStore<FailureReport | undefined>(undefined);

/** Awaits `work`. If it fails, shows the failure as a toast and gives undefined. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    toast.set(reportOf(error));
    return undefined;
  }
}
