import type { Effort, SessionSummary, SettingsView } from "../../../protocol/index.ts";

/** A model that a session can choose. */
export type Offered = { name: string; model: string; baseUrl: string; effort?: Effort; efforts?: Effort[] };

/** For a model whose levels are not known. */
export const USUAL_EFFORTS: Effort[] = ["low", "medium", "high"];

export function offeredIn({ environment, profiles }: SettingsView): Offered[] {
  return environment ? [{ name: "environment", ...environment }, ...profiles] : profiles;
}

/** Undefined if the session's own profile has been removed. */
export function chosenFor({ choice }: Pick<SessionSummary, "choice">, view: SettingsView): Offered | undefined {
  const wanted = choice?.profile ?? (view.environment ? "environment" : view.profile);
  return offeredIn(view).find(({ name }) => name === wanted);
}
