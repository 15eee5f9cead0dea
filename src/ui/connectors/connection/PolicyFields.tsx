import type { ReactNode } from "react";
import type { Policy, Source } from "../../../protocol/index.ts";
import { Field } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import type { ChatOption } from "./chats.ts";
import { captures, fallbacks, ingresses, ingressHints, replies, text } from "./policy-strings.ts";

type PolicyFieldsProps = {
  kind: Source["kind"];
  policy: Policy;
  chats: ChatOption[];
  onChange(change: Partial<Policy>): void;
};

function optionsOf<Value extends string>(labels: Record<Value, string>): { value: Value; label: string }[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

export function isComplete({ reply, mirror }: Policy): boolean {
  return reply !== "configured_mirror" || mirror !== undefined;
}

export function PolicyFields({ kind, policy, chats, onChange }: PolicyFieldsProps): ReactNode {
  const isChat = kind === "chat";
  const ways = optionsOf(replies).filter(({ value }) => isChat || value === "source_thread" || value === "none");

  function chooseReply(reply: Policy["reply"]): void {
    onChange(reply === "configured_mirror" ? { reply } : { reply, mirror: undefined });
  }

  return (
    <div className="settings-rows lark-settings">
      <Field label={text.capture} hint={text.captureHint}>
        <Select value={policy.capture} options={optionsOf(captures)} onChange={(capture) => onChange({ capture })} />
      </Field>
      <Field label={text.ingress} hint={ingressHints[policy.ingress]}>
        <Select value={policy.ingress} options={optionsOf(ingresses)} onChange={(ingress) => onChange({ ingress })} />
      </Field>
      {policy.ingress === "live_steering" && (
        <Field label={text.fallback} hint={text.fallbackHint}>
          <Select
            value={policy.fallback}
            options={optionsOf(fallbacks)}
            onChange={(fallback) => onChange({ fallback })}
          />
        </Field>
      )}
      <Field label={text.reply} hint={text.replyHint}>
        <Select value={policy.reply} options={ways} onChange={chooseReply} />
      </Field>
      {policy.reply === "configured_mirror" && (
        <Field label={text.mirror} error={isComplete(policy) ? undefined : text.chooseMirror}>
          <Select value={policy.mirror ?? ""} options={chats} onChange={(mirror) => onChange({ mirror })} />
        </Field>
      )}
      {isChat && (
        <Field label={text.progress} hint={text.progressHint}>
          <Select
            value={policy.progress ? "on" : "off"}
            options={optionsOf({ on: text.on, off: text.off })}
            onChange={(choice) => onChange({ progress: choice === "on" })}
          />
        </Field>
      )}
    </div>
  );
}
