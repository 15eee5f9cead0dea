import type { RuntimeKind, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { focusContent } from "../app/focus.ts";
import { showSession } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";
import { chooseFolder } from "../folders/choose-folder.ts";
import { putSession } from "../query/events.ts";
import { getList } from "../query/hooks.ts";
import { text } from "./strings.ts";

export function titleOf(session: SessionSummary): string {
  return session.title || (session.unused ? text.unused : text.untitled);
}

function show(session: SessionSummary | undefined): void {
  if (!session) return;
  putSession(session);
  showSession(session.id);
}

/** Reuses an empty session if there is one, so that empty sessions do not pile up. */
export async function newSession(workspace: string, runtime: RuntimeKind = "builtin"): Promise<void> {
  const empty = getList("session/list")
    .filter((each) => (each.runtime ?? "builtin") === runtime)
    .find((each) => each.workspace === workspace && each.unused && each.status === "idle" && !each.read_only);
  show(empty ?? (await attempt(api["session/create"]({ workspace, runtime }))));
  focusContent();
}

export async function openFolder(): Promise<void> {
  const workspace = await chooseFolder();
  if (workspace) await newSession(workspace.path);
}

export async function forkSession(session: string, messageId: string): Promise<void> {
  show(await attempt(api["session/fork"]({ session, message_id: messageId })));
}

export async function exportSession(session: string): Promise<void> {
  const exported = await attempt(api["session/export"]({ session }));
  if (!exported) return;
  const href = URL.createObjectURL(new Blob([exported.markdown], { type: "text/markdown" }));
  Object.assign(document.createElement("a"), { href, download: exported.filename }).click();
  URL.revokeObjectURL(href);
}

export function stopTurn(session: string): void {
  void attempt(api["turn/stop"]({ session }));
}

/** Gives the model what waits for it, without first going on with unfinished work. */
export function sendWaiting(session: string): void {
  void attempt(api["turn/continue"]({ session, resume: false }));
}

export function continueTurn(session: string): void {
  void attempt(api["turn/continue"]({ session }));
}
