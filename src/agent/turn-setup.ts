import { knownKeys } from "../system/keys.ts";
import { loadSettings, type Settings } from "../system/settings.ts";
import { takeUndoNotice } from "./checkpoints/recorder.ts";
import { inputTaker } from "./input.ts";
import { readInstructions } from "./instructions.ts";
import type { SessionAddress, Store } from "./ledger/store.ts";
import type { Thread } from "./ledger/thread.ts";
import { createGate, type Person } from "./loop/gate.ts";
import type { Driver } from "./loop/loop.ts";
import { newTurnId, type TurnPlan } from "./loop/turn.ts";
import { createSecrets } from "./policy/secrets.ts";
import { surroundingsOf, systemPrompt } from "./prompt.ts";
import { describeShell, type Shell } from "./shell/shell.ts";
import type { Inheritance } from "./subagents/run.ts";
import type { Team } from "./subagents/team.ts";
import { MAIN } from "./tasks/edit.ts";
import { pinnedTasks } from "./tasks/list.ts";
import { askUserTool } from "./tools/ask-user.ts";
import { readTools, writeTools } from "./tools/files.ts";
import { recallTool } from "./tools/recall.ts";
import { shellTools } from "./tools/shell.ts";
import { subagentTool } from "./tools/subagent.ts";
import { tasksTool } from "./tools/tasks.ts";
import type { Tool } from "./tools/tool.ts";
import { turnCheckpoints } from "./turn-checkpoints.ts";

/** What lasts as long as the session is open. */
export type SessionParts = SessionAddress & { store: Store; shell: Shell; team: Team; person?: Person };

export type TurnOptions = {
  /** By default they are read from the home folder and the environment. */
  settings?: Settings;
  /** "Allow this turn", given in advance. */
  allowWrites?: boolean;
  /** Offered to the model beside the built-in tools. */
  tools?: Tool[];
  /** In place of the built-in loop. */
  drive?: Driver;
};

/** Gathers what one turn runs with, and what its subagents take over. */
export async function setUpTurn(
  parts: SessionParts,
  options: TurnOptions,
  signal: AbortSignal,
): Promise<{ plan: TurnPlan; inheritance: Inheritance }> {
  const { workspace, home, store, shell, team, person } = parts;
  const { thread, inbox, tasks } = store;
  const { config, model } = options.settings ?? (await loadSettings(home));
  const id = newTurnId();
  const secrets = createSecrets(workspace, [...knownKeys(), model.apiKey ?? ""]);
  const instructions = await readInstructions({ workspace, home }, config);
  for (const file of instructions) {
    if ("problem" in file) thread.emit({ type: "warning", message: `${file.path} is refused: ${file.problem}.` });
  }

  const lookingTools = (own: Thread, owner: string): Tool[] => [...readTools, recallTool(own), tasksTool(tasks, owner)];
  const checkpoints = turnCheckpoints(parts, id);
  const shared = { config, model, workspace, home, secrets, checkpoint: checkpoints.around };
  const surroundings = surroundingsOf(workspace, instructions);
  const inheritance = { ...shared, surroundings, lookingTools, hold: checkpoints.hold };
  const tools = [
    ...lookingTools(thread, MAIN),
    ...writeTools,
    ...shellTools(shell),
    subagentTool(team, inheritance),
    askUserTool(person),
    ...(options.tools ?? []),
  ];

  const plan: TurnPlan = {
    ...shared,
    id,
    thread,
    signal,
    tools,
    system: systemPrompt(await describeShell(config), surroundings),
    gate: createGate(person, options.allowWrites ?? false, signal, checkpoints.gapsFor),
    takeInput: inputTaker(inbox, await takeUndoNotice({ workspace, home, sessionId: parts.id })),
    pinned: () => pinnedTasks(tasks.all()),
  };
  return { plan, inheritance };
}
