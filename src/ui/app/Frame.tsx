import { PanelRight, ScrollText, Settings } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { useStore } from "../store.ts";
import { CommandButton } from "./CommandButton.tsx";
import { useCommand } from "./commands.ts";
import { sessions } from "./directory.ts";
import { pane, showConversation, showLedger, view } from "./navigation.ts";
import { preferences } from "./preferences.ts";
import { RightPane } from "./RightPane.tsx";
import { LedgerView } from "./slots.ts";

export function Frame(): ReactNode {
  const shown = useStore(preferences, (chosen) => chosen.session);
  const session = useStore(sessions, (all) => all.find(({ id }) => id === shown) ?? all[0]);
  const current = useStore(view);
  const openPane = useStore(pane);
  useCommand("ledger", () => (current.kind === "ledger" ? showConversation() : showLedger()));
  useCommand("toggle_pane", () => pane.set(openPane ? undefined : { kind: "explain" }));
  return (
    <div className="frame">
      <nav style={{ width: 232 }}>
        <CommandButton command="ledger" icon={ScrollText} />
        <CommandButton command="toggle_pane" icon={PanelRight} />
        <CommandButton command="settings" icon={Settings} />
      </nav>
      <main className="surface content">
        <div className="view">
          <Suspense>
            {session && current.kind === "ledger" && (
              <LedgerView key={session.id} session={session} target={current.target} />
            )}
          </Suspense>
        </div>
      </main>
      {session && openPane && <RightPane session={session} open={openPane} />}
    </div>
  );
}
