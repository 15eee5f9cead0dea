import { Bot, Link2, Unlink, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AttachmentView } from "../../protocol/attached.ts";
import type { AgentView } from "../../protocol/goals.ts";
import type { Text } from "../../protocol/text.ts";
import { api } from "../api.ts";
import { needs } from "../app/directory.ts";
import { attempt } from "../app/toasts.ts";
import { CardFor } from "../cards/NeedCard.tsx";
import { DraftBar } from "../computer/DraftBar.tsx";
import { LarkButton } from "../connectors/LarkButton.tsx";
import { RebindDialog } from "../goals/forms/RebindDialog.tsx";
import { localized } from "../i18n/codes.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { useStore } from "../store.ts";
import { AttachDialog } from "./AttachDialog.tsx";
import { AutomationDialog, DetachDialog } from "./dialogs.tsx";
import { useAttachment } from "./directory.ts";
import { useConversation } from "./feed.ts";
import { HostComposer } from "./HostComposer.tsx";
import { HostTranscript } from "./HostTranscript.tsx";
import { hostName, lifecycles, routes, text } from "./strings.ts";
import { WaitingMessages } from "./WaitingMessages.tsx";
import "./attached.css";

type AgentProps = { goal: string; agent: AgentView };

const TONES: Partial<Record<AttachmentView["lifecycle"], string>> = { running: "tone-working", stale: "tone-failed" };

/** A goal's agent that lives in another program. */
export function AttachedAgent({ goal, agent }: AgentProps): ReactNode {
  const view = useAttachment(goal, agent.id);
  return view ? <Attached key={view.id} view={view} /> : <Detached goal={goal} agent={agent} />;
}

export function AttachButton({ goal, agent }: AgentProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={Link2} label={text.attach} onClick={() => setOpen(true)} />
      {open && <AttachDialog goal={goal} agent={agent.id} onClose={() => setOpen(false)} />}
    </>
  );
}

function Detached({ goal, agent }: AgentProps): ReactNode {
  const [dialog, setDialog] = useState<"attach" | "rebind">();
  const close = (): void => setDialog(undefined);
  const choices = (
    <div className="goal-buttons">
      <Button onClick={() => setDialog("attach")}>{text.attach}</Button>
      <Button onClick={() => setDialog("rebind")}>{text.useManaged}</Button>
    </div>
  );
  return (
    <>
      <Empty action={choices}>{text.detached}</Empty>
      {dialog === "attach" && <AttachDialog goal={goal} agent={agent.id} onClose={close} />}
      {dialog === "rebind" && <RebindDialog goal={goal} agent={agent} onClose={close} />}
    </>
  );
}

function Attached({ view }: { view: AttachmentView }): ReactNode {
  const { id, lifecycle, host, route, policy } = view;
  const conversation = useConversation(id);
  const need = useStore(needs, (all) => all.find((each) => each.session === id && !each.gate));
  const [dialog, setDialog] = useState<"automation" | "detach">();
  const close = (): void => setDialog(undefined);
  return (
    <>
      <header>
        <output className={`goal-liveness ${need ? "tone-needs-you" : (TONES[lifecycle] ?? "")}`}>
          {need ? text.needsYou : lifecycles[lifecycle]}
        </output>
        <span className="meta truncate spacer" title={policy && text.policy(policy.sandbox, policy.approvals)}>
          {[text.attached, hostName(host), lifecycle !== "stale" && routes[route]].filter(Boolean).join(" · ")}
        </span>
        <LarkButton goal={view.goal} agent={view.agent} />
        <IconButton icon={Bot} label={text.automation} onClick={() => setDialog("automation")} />
        <IconButton icon={Unlink} label={text.detach} onClick={() => setDialog("detach")} />
      </header>
      <div className="view">
        {conversation?.items.length === 0 ? (
          <Empty action={<Button onClick={() => setDialog("automation")}>{text.automation}</Button>}>
            {text.empty}
          </Empty>
        ) : (
          <HostTranscript items={conversation?.items ?? []} />
        )}
      </div>
      <div className="dock">
        {lifecycle === "stale" && <StaleNotice view={view} problem={conversation?.problem} i18n={conversation?.i18n} />}
        <DraftBar goal={view.goal} />
        {need && <CardFor need={need} />}
        <WaitingMessages view={view} messages={conversation?.messages ?? []} />
        <HostComposer view={view} />
      </div>
      {dialog === "automation" && <AutomationDialog view={view} onClose={close} />}
      {dialog === "detach" && <DetachDialog view={view} onClose={close} />}
    </>
  );
}

function StaleNotice({ view, problem, i18n }: { view: AttachmentView; problem?: string; i18n?: Text }): ReactNode {
  return (
    <div className="notice" role="alert">
      <Unplug className="tone-failed" />
      <div className="spacer">
        <p>{text.stale}</p>
        <p className="meta">{problem && localized({ message: problem, i18n })}</p>
      </div>
      {view.route !== "bridge" && (
        <Button onClick={() => attempt(api["attach/resume"]({ attachment: view.id }))}>{text.reconnect}</Button>
      )}
    </div>
  );
}
