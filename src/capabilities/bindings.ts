import type { Context, Goal, Store } from "../goals/index.ts";
import { changeGoal, goalOf } from "../goals/index.ts";
import type { Binding, BindingState, BindingView, CheckedInputOf } from "../protocol/index.ts";
import { COMPUTER, Failure, t } from "../protocol/index.ts";
import { consentOf } from "./computer/consent.ts";
import type { Revision } from "./registry.ts";
import { extensionOf, isInstalled, listExtensions, stateOf } from "./registry.ts";

type Request = CheckedInputOf<"capability/bind">;

export async function bind({ home, store }: Context, request: Request): Promise<BindingView> {
  const { goal, capability } = request;
  const { id: revision, manifest } = await providerFor(home, request);
  if (request.revision && request.revision !== revision) {
    throw new Failure(
      "stale_file",
      t("extension.other_revision", { id: manifest.id, now: revision, revision: request.revision }),
    );
  }
  const offered = manifest.capabilities.flatMap(({ id, operations }) => (id === capability ? operations : []));
  const names = offered.map(({ id }) => id);
  const unknown = request.operations.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Failure(
      "bad_input",
      t("extension.no_operation", { capability, operation: unknown, names: names.join(", ") }),
    );
  }
  const earlier = bindingOf(goalOf(store, goal), capability);
  // An operation of another revision may do something else, so it is bound only if it is named again.
  const keeps = !request.only && earlier?.extension === manifest.id && earlier.revision === revision;
  const operations = names.filter(
    (name) => request.operations.includes(name) || (keeps && earlier.operations.includes(name)),
  );
  const binding = { capability, operations, extension: manifest.id, revision };
  setBinding(store, goal, capability, binding);
  const dropped = earlier?.operations.filter((name) => !operations.includes(name)) ?? [];
  return { ...binding, state: "ready", ...(dropped.length > 0 && { dropped }) };
}

/** An operation that is not known to be a read counts as a write. */
export async function boundWrites({ home, store }: Context, goal: string): Promise<string[]> {
  const installed = (await listExtensions(home)).map(({ current }) => current);
  return (goalOf(store, goal).bindings ?? []).flatMap(({ capability, operations, extension, revision }) => {
    const manifest = installed.find(({ id, manifest }) => id === revision && manifest.id === extension)?.manifest;
    const offered = manifest?.capabilities.find(({ id }) => id === capability)?.operations ?? [];
    return operations
      .filter((name) => offered.find(({ id }) => id === name)?.effect !== "read")
      .map((name) => `${capability}/${name}`);
  });
}

/** The extension that provides a capability. Computer use is excluded, since it needs the person's separate consent. */
async function providerFor(home: string, { capability, extension }: Request): Promise<Revision> {
  const ready = (await listExtensions(home)).filter((one) => stateOf(one) === "ready").map(({ current }) => current);
  const candidates = ready
    .filter(({ manifest }) => manifest.id !== COMPUTER && manifest.id === (extension ?? manifest.id))
    .filter(({ manifest }) => manifest.capabilities.some(({ id }) => id === capability));
  const [only, another] = candidates;
  if (only && !another) return only;
  if (only) {
    const names = candidates.map(({ manifest }) => manifest.id).join(" and ");
    throw new Failure("bad_input", t("extension.ambiguous", { names, capability }));
  }
  const fault = extension
    ? t("extension.does_not_provide", { extension, capability })
    : t("extension.none_provides", { capability });
  throw new Failure("not_found", fault);
}

/** Without `binding`, it takes the capability away. */
export function setBinding(store: Store, id: string, capability: string, binding?: Binding): void {
  changeGoal(store, id, (goal) => {
    const others = (goal.bindings ?? []).filter((other) => other.capability !== capability);
    goal.bindings = binding ? [...others, binding] : others;
  });
}

export function bindingOf(goal: Goal, capability: string): Binding | undefined {
  return goal.bindings?.find((binding) => binding.capability === capability);
}

export async function bindingState(context: Context, goal: Goal, binding: Binding): Promise<BindingState> {
  if (!isInstalled(context.home, binding.extension)) return "missing";
  const extension = await extensionOf(context.home, binding.extension);
  if (extension.current.id !== binding.revision) return "changed";
  if (stateOf(extension) !== "ready" || !binding.draft) return stateOf(extension);
  const { consent, ...scope } = binding.draft;
  return consent === (await consentOf(context, goal, scope, binding.revision)) ? "ready" : "unconsented";
}

export function bindingViews(context: Context, id: string): Promise<BindingView[]> {
  const goal = goalOf(context.store, id);
  const views = (goal.bindings ?? []).map(async (binding) => {
    const { draft, ...shown } = binding;
    const target = draft && { application: draft.application, window: draft.window };
    return { ...shown, target, state: await bindingState(context, goal, binding) };
  });
  return Promise.all(views);
}

/** One agent's use of one binding. */
export type BindingUse = { context: Context; goal: string; agent: string; binding: Binding };
