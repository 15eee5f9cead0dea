import { Bot, FileText, MessageSquareText, MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AppView, ConnectionView } from "../../protocol/index.ts";
import { Dialog } from "../kit/Dialog.tsx";
import { Tabs } from "../kit/Tabs.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { AttachChat, AttachComments } from "./connection/Attach.tsx";
import { ConnectionPanel } from "./connection/ConnectionPanel.tsx";
import { Documents } from "./Documents.tsx";
import { LarkProblem } from "./LarkProblem.tsx";
import { AppsPage } from "./setup/AppsPage.tsx";
import { text } from "./strings.ts";
import "../settings/settings.css";

const PAGES = { chat: MessagesSquare, comments: MessageSquareText, documents: FileText, app: Bot };

type Page = keyof typeof PAGES;
type Subject = { goal: string; agent: string; connections: ConnectionView[] };

/** An agent's Lark settings. Until an app is paired with an owner, only the setup page is offered. */
export function LarkDialog({ onClose, ...subject }: Subject & { onClose(): void }): ReactNode {
  const { data: all, failure } = useEngineQuery("lark/apps", {});
  const apps = all?.filter(({ paired }) => paired) ?? [];
  const withDeadLetters = subject.connections.find(({ dead_letters }) => dead_letters > 0);
  const [chosen, choose] = useState<Page>(withDeadLetters?.source_kind ?? "chat");
  const page = apps.length > 0 ? chosen : "app";
  const pages = apps.length > 0 ? (Object.keys(PAGES) as Page[]) : [page];
  const tabs = pages.map((value) => ({ value, label: <TabLabel page={value} /> }));
  return (
    <Dialog title={text.titleFor(subject.agent)} size="large" onClose={onClose}>
      <LarkProblem failure={failure} />
      {all && (
        <div className="settings">
          <Tabs<Page> label={text.lark} orientation="vertical" value={page} tabs={tabs} onChange={choose} />
          <div key={page} className="settings-page" role="tabpanel" aria-label={text[page]}>
            <PageBody page={page} apps={apps} {...subject} />
          </div>
        </div>
      )}
    </Dialog>
  );
}

function TabLabel({ page }: { page: Page }): ReactNode {
  const Icon = PAGES[page];
  return (
    <>
      <Icon />
      {text[page]}
    </>
  );
}

function PageBody({ page, apps, goal, agent, connections }: Subject & { page: Page; apps: AppView[] }): ReactNode {
  if (page === "app") return <AppsPage />;
  if (page === "documents") return <Documents goal={goal} apps={apps} />;
  const panels = connections
    .filter(({ source_kind }) => source_kind === page)
    .map((connection) => <ConnectionPanel key={connection.id} connection={connection} apps={apps} />);
  if (page === "chat") return panels[0] ?? <AttachChat goal={goal} agent={agent} apps={apps} />;
  return (
    <>
      {panels}
      <AttachComments key={panels.length} goal={goal} agent={agent} apps={apps} isFirst={panels.length === 0} />
    </>
  );
}
