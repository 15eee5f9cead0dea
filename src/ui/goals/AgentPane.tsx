import { ArrowUpRight, Cpu } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { AgentView, GoalStatus, SessionSummary } from "../../protocol/index.ts";
import { showSession } from "../app/navigation.ts";
import { prefer } from "../app/preferences.ts";
import { AttachButton, AttachedAgent } from "../attached/AttachedAgent.tsx";
import { NeedCard } from "../cards/NeedCard.tsx";
import { Composer } from "../composer/Composer.tsx";
import { QueuedInputs } from "../composer/QueuedInputs.tsx";
import { DraftBar } from "../computer/DraftBar.tsx";
import { LarkButton } from "../connectors/LarkButton.tsx";
import { LarkTerms } from "../connectors/LarkTerms.tsx";
import { IconButton } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { useEngineQuery, useList } from "../query/hooks.ts";
import { createFeed } from "../session/feed.ts";
import { Notices } from "../session/Notices.tsx";
import { Transcript } from "../transcript/Transcript.tsx";
import { RebindDialog } from "./forms/RebindDialog.tsx";
import { lifecycles, runtimeName } from "./state-strings.ts";
import { text } from "./strings.ts";

const WHERE_IT_WAS_LEFT = {};

type AgentPaneProps = { status: GoalStatus; chosen?: string; onChoose(agent: string): void };

/** Follows an agent for as long as it is at work, and then another, until the person chooses one. */
export function AgentPane({ status: { id: goal, agents }, chosen, onChoose }: AgentPaneProps): ReactNode {
  const [lastAtWork, setLastAtWork] = useState<string>();
  const atWork = agents.filter(({ lifecycle }) => lifecycle === "running").map(({ id }) => id);
  if (atWork.length > 0 && !atWork.includes(lastAtWork ?? "")) setLastAtWork(atWork[0]);
  const agent = agents.find(({ id }) => id === (chosen ?? lastAtWork)) ?? agents[0];
  if (!agent) return null;

  const options = agents.map(({ id, lifecycle }) => ({ value: id, label: `${id} · ${lifecycles[lifecycle]}` }));
  return (
    <aside className="goal-agent" aria-label={text.conversation} data-pane>
      {agents.length > 1 && <Select label={text.agents} value={agent.id} options={options} onChange={onChoose} />}
      {agent.mode === "attached_app_session" ? (
        <AttachedAgent
          key={agent.id}
          goal={goal}
          agent={agent}
          conversation={(session, notice) => (
            <Conversation key={session.id} session={session} notice={notice} onChat={() => onChoose(agent.id)} />
          )}
        />
      ) : (
        <Agent key={agent.id} goal={goal} agent={agent} onChat={() => onChoose(agent.id)} />
      )}
    </aside>
  );
}

function Agent({ goal, agent, onChat }: { goal: string; agent: AgentView; onChat(): void }): ReactNode {
  const { id, lifecycle, runtime, profile } = agent;
  const [rebinding, setRebinding] = useState(false);
  const { data, failure } = useEngineQuery("goal/session", lifecycle === "unbound" ? undefined : { goal, agent: id });
  const session = useList("session/list", (all) => all.find((each) => each.id === data?.session));
  return (
    <>
      <header>
        <span className={lifecycle === "running" ? "goal-liveness tone-working" : "goal-liveness"}>
          {lifecycles[lifecycle]}
        </span>
        <span className="meta truncate spacer">
          {[runtimeName(runtime), profile?.model].filter(Boolean).join(" · ")}
        </span>
        <LarkButton goal={goal} agent={id} />
        <AttachButton goal={goal} agent={agent} />
        <IconButton icon={Cpu} label={text.rebind} onClick={() => setRebinding(true)} />
        {session && <IconButton icon={ArrowUpRight} label={text.openSession} onClick={() => showSession(session.id)} />}
      </header>
      <LarkTerms goal={goal} agent={id} />
      {failure && <Problem failure={failure} />}
      {session && <Conversation key={session.id} session={session} onChat={onChat} />}
      {lifecycle === "unbound" && <Empty>{text.noConversation}</Empty>}
      {rebinding && <RebindDialog goal={goal} agent={agent} onClose={() => setRebinding(false)} />}
    </>
  );
}

type ConversationProps = { session: SessionSummary; notice?: ReactNode; onChat(): void };

function Conversation({ session, notice, onChat }: ConversationProps): ReactNode {
  const [feed] = useState(() => createFeed(session.id));
  useEffect(() => feed.start(), [feed]);
  // It is now the session in sight, and the one that the transcript's links lead into.
  useEffect(() => prefer({ session: session.id }), [session.id]);
  const gateIsFirst = useList(
    "need/list",
    (all) => all.find((need) => need.session === session.id)?.gate !== undefined,
  );
  return (
    <>
      <div className="view">
        <Transcript session={session} feed={feed} request={WHERE_IT_WAS_LEFT} />
      </div>
      <div className="dock" onInput={onChat}>
        {notice}
        <Notices feed={feed} />
        <DraftBar session={session.id} />
        {!gateIsFirst && <NeedCard session={session} />}
        <QueuedInputs session={session} feed={feed} />
        <Composer session={session} feed={feed} />
      </div>
    </>
  );
}
