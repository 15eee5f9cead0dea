import { type ReactNode, useEffect, useSyncExternalStore } from "react";
import { LinkFiles } from "../files/FileLink.tsx";
import { Boundary } from "../kit/Boundary.tsx";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { useList } from "../query/hooks.ts";
import { useNeededCount } from "../session/halted.ts";
import { SessionScreen } from "../session/SessionScreen.tsx";
import { Sidebar } from "../sidebar/Sidebar.tsx";
import { useStore } from "../store.ts";
import { describeCommand, runCommand } from "./commands.ts";
import { useFrameCommands } from "./frame-commands.ts";
import { isOfSession, pane, showSession, view } from "./navigation.ts";
import { preferences } from "./preferences.ts";
import { RightPane, usePaneWidth } from "./RightPane.tsx";
import { GoalsScreen, NeedsScreen } from "./screens.ts";
import { text } from "./strings.ts";

/** The width in pixels of the sidebar plus the narrowest conversation. */
const MIN_WIDTH = 232 + 500;

function onResize(listener: () => void): () => void {
  window.addEventListener("resize", listener);
  return () => window.removeEventListener("resize", listener);
}

export function Frame(): ReactNode {
  const chosen = useStore(preferences, ({ session }) => session);
  const session = useList("session/list", (all) => all.find(({ id }) => id === chosen) ?? all[0]);
  const openPane = useStore(pane);
  const shown = useStore(view);
  const inSession = isOfSession(shown);
  const paneWidth = usePaneWidth(openPane?.kind);
  const sidebarFits = useSyncExternalStore(onResize, () => innerWidth >= MIN_WIDTH + (openPane ? paneWidth : 0));
  const needed = useNeededCount();
  useFrameCommands(session);

  // When the chosen session is gone, the latest is saved as the choice, so that reordering the list does not switch again.
  useEffect(() => {
    if (inSession && session && session.id !== chosen) showSession(session.id);
  }, [inSession, session, chosen]);

  useEffect(() => {
    document.title = `${needed ? `(${needed}) ` : ""}${session?.title ? `${session.title} · ` : ""}Longhaul`;
  }, [needed, session?.title]);

  const start = (
    <Button variant="primary" size="large" onClick={() => runCommand("new_session")}>
      {describeCommand("new_session").label}
    </Button>
  );
  return (
    <div className="frame">
      <Sidebar fits={sidebarFits} />
      <main className="surface content">
        {inSession && session && (
          <LinkFiles key={session.id} session={session.id}>
            <SessionScreen session={session} />
          </LinkFiles>
        )}
        {inSession && !session && <Empty action={start}>{text.noSession}</Empty>}
        {!inSession && (
          <Boundary key={shown.kind}>
            {shown.kind === "goals" ? <GoalsScreen goal={shown.goal} /> : <NeedsScreen />}
          </Boundary>
        )}
      </main>
      {session && openPane && <RightPane session={session} open={openPane} />}
    </div>
  );
}
