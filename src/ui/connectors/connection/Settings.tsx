import { type ReactNode, useState } from "react";
import type { ConnectionDetail, ConnectionView, Policy } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAttachment } from "../../attached/directory.ts";
import { text as settingsText } from "../../settings/strings.ts";
import { ActionForm } from "../ActionForm.tsx";
import type { ChatOption } from "./chats.ts";
import { Limits, limitsIn, type TypedLimits } from "./Limits.tsx";
import { People } from "./People.tsx";
import { isComplete, PolicyFields } from "./PolicyFields.tsx";

type SettingsProps = { connection: ConnectionView; detail: ConnectionDetail; chats: ChatOption[]; unheard: string[] };

/** It saves only what was changed here, so that it does not undo what was changed elsewhere. */
export function Settings({ connection: { id, goal, agent }, detail, chats, unheard }: SettingsProps): ReactNode {
  const [changes, setChanges] = useState<Partial<Policy>>({});
  const [typed, setTyped] = useState<TypedLimits>({});
  // After a save, the saved policy is shown until a newer `detail` than `over` arrives.
  const [saved, setSaved] = useState<{ over: ConnectionDetail; policy: Policy }>();
  const isAttached = useAttachment(goal, agent) !== undefined;
  const policy = { ...(saved?.over === detail ? saved.policy : detail.policy), ...changes };
  const numbers = limitsIn(typed);
  const isChanged = Object.keys({ ...changes, ...typed }).length > 0;
  const change = (more: Partial<Policy>): void => setChanges({ ...changes, ...more });

  async function save(): Promise<void> {
    await api["connector/configure"]({ connection: id, ...changes, ...numbers });
    setSaved({ over: detail, policy: { ...policy, ...numbers } });
    setChanges({});
    setTyped({});
  }

  const isValid = isChanged && numbers !== undefined && isComplete(policy);
  const note = saved && !isChanged ? settingsText.saved : undefined;
  return (
    <ActionForm action={settingsText.save} valid={isValid} note={note} onSubmit={save}>
      <PolicyFields kind={detail.source.kind} policy={policy} chats={chats} onChange={change} />
      <People policy={policy} unheard={unheard} onChange={change} />
      <Limits policy={policy} typed={typed} isAttached={isAttached} onChange={setTyped} />
    </ActionForm>
  );
}
