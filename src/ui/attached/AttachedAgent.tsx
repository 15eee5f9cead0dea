import { Bot, Link2, Unlink, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AgentView, AttachmentView, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { LarkButton } from "../connectors/LarkButton.tsx";
import { LarkTerms } from "../connectors/LarkTerms.tsx";
import { RebindDialog } from "../goals/forms/RebindDialog.tsx";
import { localized } from "../i18n/codes.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { useEngineQuery, useList } from "../query/hooks.ts";
import { AttachDialog } from "./AttachDialog.tsx";
import { AutomationDialog, DetachDialog } from "./dialogs.tsx";
import { useAttachment } from "./directory.ts";
import { hostName, lifecycles, routes, text } from "./strings.ts";
import "./attached.css";

type AgentProps = { goal: string; agent: AgentView };

const TONES: Partial<Record<AttachmentView["lifecycle"], string>> = { running: "tone-working", stale: "tone-failed" };

type AttachedProps = AgentProps & { conversation(session: SessionSummary, notice: ReactNode): ReactNode };

/** A goal's agent that lives in another program: the host's state, above the session's ordinary conversation. */
export function AttachedAgent({ goal, agent, conversation }: AttachedProps): ReactNode {
  const view = useAttachment(goal, agent.id);
  const session = useList("session/list").find(({ id }) => id === view?.id);
  if (!view) return <Detached goal={goal} agent={agent} />;
  return (
    <>
      <HostHeader view={view} needsYou={session?.status === "needs_you"} />
      {session && conversation(session, <StaleNotice view={view} />)}
    </>
  );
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

function HostHeader({ view, needsYou }: { view: AttachmentView; needsYou: boolean }): ReactNode {
  const { lifecycle, host, route, policy } = view;
  const [dialog, setDialog] = useState<"automation" | "detach">();
  const close = (): void => setDialog(undefined);
  return (
    <>
      <header>
        <output className={`goal-liveness ${needsYou ? "tone-needs-you" : (TONES[lifecycle] ?? "")}`}>
          {needsYou ? text.needsYou : lifecycles[lifecycle]}
        </output>
        <span className="meta truncate spacer" title={policy && text.policy(policy.sandbox, policy.approvals)}>
          {[text.attached, hostName(host), lifecycle !== "stale" && routes[route]].filter(Boolean).join(" · ")}
        </span>
        <LarkButton goal={view.goal} agent={view.agent} />
        <IconButton icon={Bot} label={text.automation} onClick={() => setDialog("automation")} />
        <IconButton icon={Unlink} label={text.detach} onClick={() => setDialog("detach")} />
      </header>
      <LarkTerms goal={view.goal} agent={view.agent} />
      {dialog === "automation" && <AutomationDialog view={view} onClose={close} />}
      {dialog === "detach" && <DetachDialog view={view} onClose={close} />}
    </>
  );
}

function StaleNotice({ view }: { view: AttachmentView }): ReactNode {
  // Asking also makes a host that has only a queue read its latest turns.
  const { problem, i18n } = useEngineQuery("attach/open", { attachment: view.id }).data ?? {};
  if (view.lifecycle !== "stale") return null;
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
