import { checkEffort, readyModel } from "../model/index.ts";
import type { Allowlist, Grant, Temporary } from "../policy/index.ts";
import { createSecrets, watchRules } from "../policy/index.ts";
import type { Message, SessionEvent } from "../protocol/index.ts";
import { isAcp, type Mode, modeOf, type Rule, type Text, t, worded, wordingOf } from "../protocol/index.ts";
import { acpSettings, enterLane, type LaneView, loadSettings, type Settings, viewOf } from "../system/index.ts";
import { takeUndoNotice } from "../workspace/index.ts";
import { datesTold, today } from "./date.ts";
import { inputTaker } from "./input.ts";
import { readInstructions } from "./instructions.ts";
import { lastEnd } from "./ledger/recovery.ts";
import type { SessionAddress, Store } from "./ledger/store.ts";
import type { Thread } from "./ledger/thread.ts";
import { createGate, type Person } from "./loop/gate.ts";
import { Interruption, newTurnId, type TurnPlan } from "./loop/turn.ts";
import { type Mcp, NOTHING_SERVED } from "./mcp/types.ts";
import { surroundingsOf, systemPrompt } from "./prompt.ts";
import { describeShell, type Shell } from "./shell/shell.ts";
import { listSkills } from "./skills/list.ts";
import { skillCatalogue } from "./skills/use.ts";
import type { CostCheck } from "./spending.ts";
import type { ParentContext } from "./subagents/run.ts";
import type { Subagents } from "./subagents/subagents.ts";
import { MAIN } from "./tasks/edit.ts";
import { pinnedTasks } from "./tasks/list.ts";
import { askUserTool } from "./tools/ask-user.ts";
import { readTools, writeTools } from "./tools/files.ts";
import { toolsThatFit } from "./tools/lookup.ts";
import { recallTool } from "./tools/recall.ts";
import { remember } from "./tools/remember.ts";
import { shellTools } from "./tools/shell.ts";
import { skillTool } from "./tools/skill.ts";
import { subagentTool } from "./tools/subagent.ts";
import { tasksTool } from "./tools/tasks.ts";
import type { Tool } from "./tools/tool.ts";
import { webTools } from "./tools/web.ts";
import { type TurnCheckpoints, turnCheckpoints } from "./turn-checkpoints.ts";

/** What lasts as long as the session is open. */
export type SessionParts = SessionAddress & {
  workdir: string;
  /** The lane that `workdir` is. Turns in one that is not the session's `own` are not recorded for undo. */
  lane?: LaneView & { own: boolean };
  store: Store;
  shell: Shell;
  temporary: Temporary;
  subagents: Subagents;
  mcp: Mcp;
  checkCost: CostCheck;
  person?: Person;
  subscribe(listener: (event: SessionEvent) => void): () => void;
};

/** Holds a turn and its subagents to less than the workspace and the network. */
export type Bounds = Pick<TurnPlan, "vetChanges"> & {
  /** No web or MCP tools, and no network for a command in the sandbox. */
  offline?: boolean;
  /** What commands and the web tools reach all the same. MCP servers run outside the sandbox, so they stay withheld. */
  allowlist?: Allowlist;
};

export type TurnOptions = {
  /** By default they are read from the home folder and the environment. */
  settings?: Settings;
  /** If the last turn did not complete, this one goes on with its work, and queued messages wait for the next. */
  resume?: boolean;
  /** The last turn was paused only to send its request again, so what the person allowed in it still holds. */
  retries?: boolean;
  /** Answers for this turn in place of the session's own. */
  person?: Person;
  /** "Allow this turn", given in advance. */
  allowWrites?: boolean;
  /** Holds for this turn in place of the session's own. */
  mode?: Mode;
  /** Hold for this turn beside the workspace's saved rules. */
  rules?: Rule[];
  /** Offered to the model beside the built-in tools. */
  tools?: Tool[];
  bounds?: Bounds;
  /** The turn and its subagents work there. Its holder captures it, so the turn takes no checkpoints of its own. */
  lane?: LaneView;
};

/** The parts for a turn in a lane. */
export function inLane(parts: SessionParts, view: LaneView, own: boolean): SessionParts {
  const lane = viewOf(view);
  enterLane(lane);
  const run: Shell["run"] = (command, options) => parts.shell.run(command, { ...options, lane });
  return { ...parts, workdir: lane.path, lane: { ...lane, own }, shell: { ...parts.shell, run } };
}

/** What a turn shares with the subagents that it starts. */
export type TurnContext = ParentContext & { turnId: string; checkpoints: TurnCheckpoints };

export async function createTurnContext(
  parts: SessionParts,
  { settings, mode, rules: given, bounds = {} }: TurnOptions,
  signal?: AbortSignal,
): Promise<TurnContext> {
  const { workspace, workdir, home, store, temporary } = parts;
  const { config, model } = await readySettings(parts, settings, signal);
  const turnId = newTurnId();
  const rules = watchRules(parts, given);
  await rules.refresh();
  const permissions = { rules, mode: () => mode ?? modeOf(store.meta()) };
  const checkpoints = turnCheckpoints(parts, turnId, signal, rules.folders);
  const secrets = createSecrets(workdir, { home, config, apiKey: model.apiKey });
  const instructions = await readInstructions(parts, config);
  warn(
    store,
    instructions.flatMap((file) =>
      "problem" in file ? [t("file.refused", { path: file.path, cause: file.problem })] : [],
    ),
  );

  function readOnlyTools(thread: Thread, owner: string): Tool[] {
    // An address that the person gave the parent is as good for a subagent.
    function* history(): Generator<Message> {
      for (const each of new Set([store.thread, thread])) yield* each.wholeHistory();
    }
    return [
      ...readTools,
      ...(bounds.offline && !bounds.allowlist
        ? []
        : webTools({ history, allowlist: bounds.allowlist, holdsSecret: secrets.holdsSecret })),
      recallTool(thread),
      tasksTool(store.tasks, owner),
    ];
  }

  const surroundings = surroundingsOf(workdir, rules.folders(), instructions, parts.lane);
  const { around: checkpoint, unsavable, hold } = checkpoints;
  const writing = { permissions, checkpoint, unsavable, hold, vetChanges: bounds.vetChanges };
  return {
    config,
    model,
    checkCost: parts.checkCost,
    workspace,
    workdir,
    home,
    temporary,
    secrets,
    surroundings,
    readOnlyTools,
    ...writing,
    turnId,
    checkpoints,
  };
}

async function readySettings({ home, store }: SessionParts, given?: Settings, signal?: AbortSignal): Promise<Settings> {
  const { runtime, choice } = store.meta();
  if (isAcp(runtime)) return { ...(await acpSettings(home, runtime)), ...(given && { config: given.config }) };
  const { config, model: chosen } = given ?? (await loadSettings(home, choice));
  const model = await readyModel(home, chosen, signal);
  checkEffort(model);
  return { config, model };
}

/** Adds what only the session's own loop has: commands, the person, skills, MCP servers and subagents. */
export async function planTurn(
  parts: SessionParts,
  context: TurnContext,
  options: TurnOptions,
  signal: AbortSignal,
  lastGrant?: Grant,
): Promise<TurnPlan> {
  const { workspace, home, store, shell, subagents, mcp } = parts;
  const { person = parts.person } = options;
  const { config, surroundings, checkpoints, permissions } = context;
  const { skills, problems } = await listSkills(parts, config);
  const { offline, allowlist } = options.bounds ?? {};
  // An ACP agent has its own servers.
  const served = offline || isAcp(store.meta().runtime) ? NOTHING_SERVED : await mcp.tools(config, signal);
  warn(store, [
    ...problems.map((problem) => t("skill.skipped", { name: problem.name, cause: wordingOf(problem) })),
    ...served.problems,
  ]);

  const lastEnding = options.resume ? lastEnd(store.thread.folder)?.reason : undefined;
  const keptGrant = options.retries && lastEnding === "paused" ? lastGrant : undefined;
  const [firstDate = today()] = datesTold(store.thread.history);
  const onModeChange = (listener: () => void): (() => void) =>
    parts.subscribe((event) => event.type === "trace" && event.trace.event === "mode" && listener());

  return {
    ...context,
    id: context.turnId,
    thread: store.thread,
    signal,
    system: [
      systemPrompt(
        skillCatalogue(skills),
        await describeShell(config),
        surroundings,
        firstDate,
        store.meta().runtime !== undefined,
      ),
      ...served.instructions,
    ].join("\n\n"),
    tools: toolsThatFit(
      [
        ...context.readOnlyTools(store.thread, MAIN),
        ...writeTools,
        ...shellTools(shell, options.bounds),
        subagentTool(subagents, context),
        skillTool(skills, store.thread.history),
        remember,
        askUserTool(person),
      ],
      served.tools,
      options.tools ?? [],
    ),
    lent: options.tools,
    limitsNetwork: offline,
    placeAgent:
      offline && !allowlist ? undefined : (agent) => shell.placeAgent({ ...agent, allowlist, lane: parts.lane }),
    gate: createGate(
      permissions,
      keptGrant ?? (options.allowWrites ? "all" : "none"),
      person && { person, signal, onModeChange, gapsFor: checkpoints.gapsFor },
    ),
    takeInput: inputTaker(store.inbox, skills, firstDate, {
      undoNotice: await takeUndoNotice({ workspace, home, sessionId: parts.id }),
      resumes: (lastEnding ?? "completed") !== "completed",
    }),
    interruption: () => (signal.reason instanceof Interruption ? signal.reason.end : undefined),
    dropsOldSteps: true,
    pinned: () => pinnedTasks(store.tasks.all()),
  };
}

function warn({ thread }: Store, texts: Text[]): void {
  for (const text of texts) thread.emit({ type: "warning", ...worded(text) });
}
