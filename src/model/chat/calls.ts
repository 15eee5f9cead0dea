import type { ToolCall } from "../../protocol/index.ts";
import { t } from "../../protocol/index.ts";
import { type Fields, fieldsOf, isFields, parseJson, textOf } from "../../system/index.ts";
import { badReply } from "../failure.ts";

/** The name that this wire's state goes by. */
export const CHAT = "chat";

/** A tool call, or a fragment of one. What is absent is empty. */
export type CallDraft = { index: number | undefined; id: string; name: string; args: string; extra: Fields };

/** Adds a fragment to the call that it continues, or starts a call with it. */
export function addCallDelta(calls: CallDraft[], delta: unknown): void {
  const fragment = fragmentOf(delta);
  const call = calls.findLast(({ index }) => fragment.index === undefined || index === fragment.index);
  if (!call || startsAnother(call, fragment)) {
    calls.push(fragment);
    return;
  }
  call.id ||= fragment.id;
  call.name ||= fragment.name;
  call.args += fragment.args;
  Object.assign(call.extra, fragment.extra);
}

export function finishCalls(calls: CallDraft[]): ToolCall[] {
  return calls
    .filter(({ name, args }) => name || args)
    .map(({ id, name, args, extra }) => {
      if (!name) throw badReply(t("model.nameless_call"));
      const text = args.trim() ? args.toWellFormed() : "{}";
      // Fields that we do not know, such as Gemini's `extra_content`, go back as they came.
      const state = Object.keys(extra).length > 0 ? { wire: CHAT, data: extra } : undefined;
      return { id, name: name.toWellFormed(), arguments: text, state };
    });
}

function fragmentOf(delta: unknown): CallDraft {
  const { index, id, type: _type, function: target, ...unknown } = fieldsOf(delta);
  const { name, arguments: args } = fieldsOf(target);
  return {
    index: typeof index === "number" ? index : undefined,
    id: textOf(id),
    name: textOf(name),
    args: isFields(args) ? JSON.stringify(args) : textOf(args),
    extra: Object.fromEntries(Object.entries(unknown).filter(([, value]) => value !== null)),
  };
}

/** Neither index nor id can be trusted alone: some services share them between calls, others change them within one. */
function startsAnother(call: CallDraft, fragment: CallDraft): boolean {
  if (!fragment.name || !call.name) return false;
  if (fragment.name !== call.name) return true;
  if (fragment.id && call.id && fragment.id !== call.id) return true;
  return fragment.args.trim() !== "" && call.args.trimEnd().endsWith("}") && isFields(parseJson(call.args));
}
