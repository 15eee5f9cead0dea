import { Folder, MessagesSquare, Target } from "lucide-react";
import type { ReactNode } from "react";
import type { Need } from "../../protocol/index.ts";
import { describeCommand } from "../app/commands.ts";
import { showNeed } from "../app/navigation.ts";
import { attachmentAt } from "../attached/directory.ts";
import { CardFor } from "../cards/NeedCard.tsx";
import { ShowMore } from "../goals/ShowMore.tsx";
import { baseName, formatDateTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { useList } from "../query/hooks.ts";
import { titleOf } from "../session/actions.ts";
import { HaltedItem } from "../session/HaltedItem.tsx";
import { useHalted } from "../session/halted.ts";
import { text } from "./strings.ts";
import "./needs.css";

/** Every approval, question, gate and review, of every session and goal, oldest first. */
export function NeedsScreen(): ReactNode {
  const all = useList("need/list");
  const halted = useHalted();
  return (
    <>
      <header className="header">
        <h1>{describeCommand("needs").label}</h1>
      </header>
      {all.length + halted.length === 0 ? (
        <Empty title={text.nothingTitle}>{text.nothing}</Empty>
      ) : (
        <div className="needs">
          <ShowMore items={all} first={20}>
            {(need) => <NeedItem key={need.id} need={need} />}
          </ShowMore>
          {halted.map((session) => (
            <HaltedItem key={session.id} session={session} />
          ))}
        </div>
      )}
    </>
  );
}

function NeedItem({ need }: { need: Need }): ReactNode {
  const goal = useList("goal/list", (all) =>
    all.find(({ id }) => id === (need.gate ?? attachmentAt(need.session))?.goal),
  );
  const session = useList("session/list", (all) => all.find(({ id }) => id === need.session));
  const source = goal?.objective ?? (session && titleOf(session));
  const folder = need.workspace ?? session?.workspace;
  // A card that moves up under the pointer is drawn anew, so that a second click cannot answer it.
  const place = useList("need/list", (all) => all.indexOf(need));
  return (
    <article aria-label={source}>
      <header>
        <Button variant="quiet" icon={goal ? Target : MessagesSquare} onClick={() => showNeed(need)}>
          <span className="truncate">{source}</span>
        </Button>
        {folder && (
          <span className="meta need-folder" title={folder}>
            <Folder />
            <span className="truncate">{baseName(folder)}</span>
          </span>
        )}
        <time className="meta">{formatDateTime(need.at)}</time>
      </header>
      <CardFor key={place} need={need} />
    </article>
  );
}
