// What `run` and `chat` make of the options that they share.
import { readFileSync } from "node:fs";
import { parseFolder, parseRule } from "../../policy/index.ts";
import type { Done, Mode, Rule, RuntimeKind } from "../../protocol/index.ts";
import { Failure, reportOf, systemCode } from "../../protocol/index.ts";
import { createManagedSession, imagesToSend, readMeta, type Session, sessionFolder } from "../../session/index.ts";
import type { Scope } from "../../system/index.ts";
import type { ChoiceOptions } from "./choice.ts";

export type SessionOptions = ChoiceOptions & {
  workspace: string;
  session?: string;
  continue?: boolean;
  lane?: boolean;
  mode?: Mode;
  allow?: string[];
  addDir?: string[];
  maxSteps?: number;
  runtime?: RuntimeKind;
};

export const GO_AHEAD = "Go ahead with the plan.";

export function rulesIn({ allow = [], addDir = [] }: SessionOptions): Rule[] {
  return [
    ...allow.map((text) => parseRule(text, process.cwd())),
    ...addDir.map((path) => parseFolder(path, process.cwd())),
  ];
}

/** One that is too large to send, such as a phone's photo, is scaled down. */
export async function readImage(path: string): Promise<Buffer[]> {
  try {
    return await imagesToSend(readFileSync(path));
  } catch (error) {
    const cause = systemCode(error) === "ENOENT" ? "There is no such file." : reportOf(error).message;
    throw new Failure("bad_input", `${path} cannot be attached. ${cause}`);
  }
}

/** The id of the session to open. Undefined for a new session on the built-in runtime. */
export async function chosenSession(scope: Scope, id?: string, runtime?: RuntimeKind): Promise<string | undefined> {
  if (!runtime) return id;
  if (!id) return runtime === "builtin" ? undefined : createManagedSession(scope.workspace, scope.home, runtime);
  const own = readMeta(sessionFolder(scope, id)).runtime ?? "builtin";
  if (own === runtime) return id;
  throw new Failure(
    "bad_input",
    `Session ${id} runs on ${own}. Leave out --runtime, or start a new session on ${runtime}.`,
  );
}

export function hasPlan(session: Pick<Session, "mode">, done: Done): boolean {
  return session.mode() === "plan" && done.reason === "completed";
}
