import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { useStore } from "../store.ts";
import { describeCommand } from "./commands.ts";
import { type Pane, pane } from "./navigation.ts";
import { prefer, preferences } from "./preferences.ts";
import { ExplainPane } from "./slots.ts";
import { text } from "./strings.ts";

const WIDTH = { least: 280, usual: 360, most: 640 };
const KEY_STEPS: Record<string, number> = { ArrowLeft: 16, ArrowRight: -16 };

function allowed(width: number): number {
  return Math.round(Math.min(WIDTH.most, Math.max(WIDTH.least, width)));
}

export function usePaneWidth(): number {
  return useStore(preferences, ({ layout }) => Number(layout.paneWidth ?? WIDTH.usual));
}

export function RightPane({ session, open }: { session: SessionSummary; open: Pane }): ReactNode {
  const [dragged, setDragged] = useState<number>();
  const saved = usePaneWidth();
  const width = dragged ?? saved;

  function drag(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) setDragged(allowed(innerWidth - event.clientX - 12));
  }

  function save(paneWidth: number): void {
    prefer({ layout: { paneWidth } });
    setDragged(undefined);
  }

  function nudge({ key }: KeyboardEvent): void {
    if (KEY_STEPS[key]) save(allowed(width + KEY_STEPS[key]));
  }

  return (
    <>
      <hr
        className="pane-handle"
        tabIndex={0}
        aria-label={text.resizePane}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={WIDTH.least}
        aria-valuemax={WIDTH.most}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onPointerUp={() => save(width)}
        onKeyDown={nudge}
      />
      <aside className="surface pane" style={{ width }} aria-label={describeCommand("toggle_pane").label} data-pane>
        <Boundary>
          <ExplainPane
            key={session.id}
            session={session}
            selection={open.selection}
            onClose={() => pane.set(undefined)}
          />
        </Boundary>
      </aside>
    </>
  );
}
