import type { BindingState, BindingView, ReceiptView } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { isFields, parseJson } from "../../system/index.ts";
import { callEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { type Output, plural, print, printable } from "../terminal.ts";

const STATES: Record<BindingState, string> = {
  ready: "ready",
  missing: "no tools: the extension is not installed",
  disabled: "no tools: the extension is disabled",
  failed: "no tools: the extension has failed the doctor",
  changed: "no tools: the extension is at another revision. Bind it again, or roll it back",
  unconsented: "no tools: the model or the host has changed. Allow it again",
};

export async function list(output: Output, goal: string): Promise<number> {
  const bindings = await callEngine((api) => api["capability/bindings"]({ goal }));
  return print(output, bindings, bindings.map(describeBinding).join("\n") || "The goal is bound to nothing.");
}

export async function bind(
  options: Output & { extension?: string; revision?: string; only?: boolean },
  goal: string,
  capability: string,
  ...operations: string[]
): Promise<number> {
  const { extension, revision, only } = options;
  const binding = await callEngine((api) =>
    api["capability/bind"]({ goal, capability, operations, extension, revision, only }),
  );
  const dropped = binding.dropped ? printable(`\nNo longer bound: ${binding.dropped.join(", ")}`) : "";
  return print(options, binding, describeBinding(binding) + dropped);
}

export async function unbind(output: Output, goal: string, capability: string): Promise<number> {
  await callEngine((api) => api["capability/unbind"]({ goal, capability }));
  return list(output, goal);
}

export async function call(
  options: Output & { agent?: string },
  goal: string,
  tool: string,
  json = "{}",
): Promise<number> {
  const given = parseJson(json);
  if (!isFields(given)) throw new Failure("bad_input", 'The arguments must be a JSON object, such as {"id": 1}.');
  const result = await callEngine((api) =>
    api["capability/call"]({ goal, tool, agent: options.agent, arguments: given }),
  );
  print(options, result, printable(result.text));
  return result.failed ? EXIT.failed : EXIT.done;
}

export async function receipts(output: Output, goal: string, receipt?: string): Promise<number> {
  if (receipt !== undefined) {
    const detail = await callEngine((api) => api["capability/receipt_detail"]({ goal, receipt }));
    return print(output, { detail }, printable(detail));
  }
  const all = await callEngine((api) => api["capability/receipts"]({ goal }));
  return print(output, all, all.map(describeReceipt).join("\n") || "There are no receipts.");
}

function describeBinding({ capability, operations, extension, revision, state, target }: BindingView): string {
  const scope = target ? `"${target.window}" of ${target.application}` : operations.join(", ");
  return printable(`${capability} (${scope})  ${extension} at ${revision}  ${STATES[state]}`);
}

function describeReceipt({ id, attempt, capability, operation, status, reconciled, draft }: ReceiptView): string {
  const outcome = draft ? `${status}, ${draft.stop_reason}, ${plural(draft.actions, "action")}` : status;
  return `${id}  attempt ${attempt}  ${capability}/${operation}  ${outcome}${reconciled ? ", as you said" : ""}`;
}
