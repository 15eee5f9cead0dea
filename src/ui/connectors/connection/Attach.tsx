import { Plus, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type AppView, defaultPolicy } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAttachment } from "../../attached/directory.ts";
import { Button, IconButton } from "../../kit/Button.tsx";
import { Field, Input } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { invalidate } from "../../query/cache.ts";
import { ActionForm } from "../ActionForm.tsx";
import { useAppChoice } from "../AppChoice.tsx";
import { LarkProblem } from "../LarkProblem.tsx";
import { text as larkText } from "../strings.ts";
import { useChats } from "./chats.ts";
import { isComplete, PolicyFields } from "./PolicyFields.tsx";
import { text } from "./strings.ts";

type AttachProps = { goal: string; agent: string; apps: AppView[] };

const BY_ID = "by id";

export function AttachChat({ goal, agent, apps }: AttachProps): ReactNode {
  const { app, field } = useAppChoice(apps);
  const { chats, isLoaded, failure } = useChats(app?.id);
  const [chosen, choose] = useState<string>();
  const [typed, setTyped] = useState({ chat: "", topic: "" });
  const host = useAttachment(goal, agent);
  const [policy, setPolicy] = useState(defaultPolicy("chat", host?.capabilities.live_steering));
  const options = [...chats, { value: BY_ID, label: text.byId }];
  const choice =
    options.find(({ value }) => value === chosen)?.value ?? (isLoaded ? options[0]?.value : undefined) ?? "";
  const place =
    choice === BY_ID ? { chat: typed.chat.trim(), topic: typed.topic.trim() || undefined } : { chat: choice };
  // No catching up: messages from before the chat was attached were not meant for this agent.
  const attach = (): Promise<unknown> =>
    api["connector/attach"]({
      goal,
      agent,
      app: app?.id,
      source: { kind: "chat", ...place },
      catch_up_minutes: 0,
      ...policy,
    });

  return (
    <ActionForm
      action={text.attach}
      valid={place.chat !== "" && isComplete(policy)}
      note={text.ownerOnly}
      onSubmit={attach}
    >
      <p className="lark-lead">{text.chatLead}</p>
      {field}
      <Field label={larkText.chat} hint={text.chatHint}>
        <div className="lark-row">
          <Select value={choice} options={options} onChange={choose} />
          <IconButton icon={RefreshCw} label={text.listAgain} onClick={() => invalidate("lark/chats")} />
        </div>
      </Field>
      <LarkProblem failure={failure} />
      {choice === BY_ID && (
        <>
          <Field label={text.chatId}>
            <Input
              value={typed.chat}
              placeholder="oc_"
              onChange={({ target }) => setTyped({ ...typed, chat: target.value })}
            />
          </Field>
          <Field label={text.topic} hint={text.topicHint}>
            <Input
              value={typed.topic}
              placeholder="om_"
              onChange={({ target }) => setTyped({ ...typed, topic: target.value })}
            />
          </Field>
        </>
      )}
      <PolicyFields
        kind="chat"
        policy={policy}
        chats={chats}
        onChange={(change) => setPolicy({ ...policy, ...change })}
      />
    </ActionForm>
  );
}

export function AttachComments({ goal, agent, apps, isFirst }: AttachProps & { isFirst: boolean }): ReactNode {
  const { app, field } = useAppChoice(apps);
  const [isOpen, setOpen] = useState(isFirst);
  const [document, setDocument] = useState("");
  const [policy, setPolicy] = useState(defaultPolicy("comments"));
  const attach = (): Promise<unknown> =>
    api["connector/attach"]({ goal, agent, app: app?.id, source: { kind: "comments", document }, ...policy });

  if (!isOpen) {
    return (
      <div>
        <Button variant="quiet" icon={Plus} onClick={() => setOpen(true)}>
          {text.anotherDocument}
        </Button>
      </div>
    );
  }
  return (
    <ActionForm action={text.attach} valid={document.trim() !== ""} note={text.ownerOnly} onSubmit={attach}>
      <p className="lark-lead">{text.commentsLead}</p>
      {field}
      <Field label={larkText.documentLink} hint={larkText.shareFirst}>
        <Input value={document} onChange={({ target }) => setDocument(target.value)} />
      </Field>
      <PolicyFields
        kind="comments"
        policy={policy}
        chats={[]}
        onChange={(change) => setPolicy({ ...policy, ...change })}
      />
    </ActionForm>
  );
}
