import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import { createStore } from "../store.ts";

/** The latest failure that has no better place to show. It stays until the person closes it, or sends a message. */
export const toast = createStore<FailureReport | undefined>(undefined);

/** The result, or undefined once the person has been shown why there is none. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    toast.set(reportOf(error));
    return undefined;
  }
}
