import type * as acp from "@agentclientprotocol/sdk";
import { asLastStated, factsOf } from "../model/index.ts";
import { EFFORTS, Failure, MODES, type Mode, modeOf, type SessionMeta } from "../protocol/index.ts";
import { readLedgerBackwards, readMeta, type Session } from "../session/index.ts";
import { chosenName, environmentModel, loadConfig, type Scope, type Settings, wholeRecords } from "../system/index.ts";

type Select = acp.SessionConfigOption & { type: "select"; options: acp.SessionConfigSelectOption[] };

const MODE_LABELS: Record<Mode, { name: string; description: string }> = {
  plan: { name: "Plan", description: "Only reads, and ends with a plan" },
  ask: { name: "Ask", description: "Asks before it changes anything" },
  auto: { name: "Auto", description: "Asks only about what reaches beyond the folder or cannot be undone" },
};

export function modesOf(meta: SessionMeta): acp.SessionModeState {
  return { currentModeId: modeOf(meta), availableModes: MODES.map((id) => ({ id, ...MODE_LABELS[id] })) };
}

/** What the editor offers beside its message box. */
export async function optionsOf(home: string, meta: SessionMeta): Promise<Select[]> {
  const modes = MODES.map((value) => ({ value, ...MODE_LABELS[value] }));
  // History stays readable while the configuration is broken. The next prompt says what is wrong.
  const others = await modelOptions(home, meta).catch(() => []);
  return [
    { type: "select", id: "mode", name: "Mode", category: "mode", currentValue: modeOf(meta), options: modes },
    ...others,
  ];
}

async function modelOptions(home: string, { choice = {} }: SessionMeta): Promise<Select[]> {
  const config = await loadConfig(home);
  const environment = environmentModel();
  const profiles = Object.entries({ ...(environment && { environment }), ...config.profiles });
  const current = choice.profile ?? environment?.name ?? chosenName(config);
  if (current === undefined) return [];

  const models = profiles.map(([value, { model }]) => ({ value, name: model, description: value }));
  const [, profile] = profiles.find(([name]) => name === current) ?? [];
  const levels = (profile && factsOf(asLastStated(home, profile)).efforts) ?? EFFORTS;
  const efforts = ["default", ...levels].map((value) => ({ value, name: value }));
  const effort = choice.effort ?? "default";
  const selects: Select[] = [
    { type: "select", id: "model", name: "Model", category: "model", currentValue: current, options: models },
    { type: "select", id: "effort", name: "Effort", category: "thought_level", currentValue: effort, options: efforts },
  ];
  return levels.length > 0 ? selects : selects.slice(0, 1);
}

export function applyOption(session: Session, offered: Select[], id: string, value: string): void {
  const values = offered
    .find((option) => option.id === id)
    ?.options.map((option: acp.SessionConfigSelectOption) => option.value);
  if (!values) throw new Failure("bad_input", `There is no option "${id}".`);
  if (!values.includes(value))
    throw new Failure("bad_input", `The ${id} "${value}" is not one of ${values.join(", ")}.`);
  if (id === "mode") session.setMode(value as Mode);
  // Another model may not take the same levels.
  if (id === "model") session.choose({ profile: value, effort: null });
  if (id === "effort") session.choose({ effort: EFFORTS.find((level) => level === value) ?? null });
}

/** How full the model's window is, where its size is known, and what the session has cost. */
export function usageOf({ home }: Scope, folder: string, { model }: Settings): acp.SessionUpdate[] {
  const { window: size } = factsOf(asLastStated(home, model));
  if (size === undefined) return [];
  const { cost } = readMeta(folder).usage;
  for (const trace of wholeRecords(readLedgerBackwards(folder, "trace"))) {
    if (trace.event !== "llm_response") continue;
    const used = trace.usage.input + trace.usage.output;
    return [
      { sessionUpdate: "usage_update", used, size, cost: cost && { amount: cost.amount, currency: cost.currency } },
    ];
  }
  return [];
}
