import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { useStore } from "../store.ts";
import { describeCommand } from "./commands.ts";
import { type Pane, pane } from "./navigation.ts";
import { prefer, preferences } from "./preferences.ts";
import { ExplainPane } from "./screens.ts";
import { text } from "./strings.ts";

const WIDTH = { min: 280, initial: 360, max: 640 };
const KEY_STEPS: Record<string, number> = { ArrowLeft: 16, ArrowRight: -16 };

function clampWidth(width: number): number {
  return Math.round(Math.min(WIDTH.max, Math.max(WIDTH.min, width)));
}

export function usePaneWidth(): number {
  return useStore(preferences, ({ layout }) => Number(layout.paneWidth ?? WIDTH.initial));
}

export function RightPane({ session, open }: { session: SessionSummary; open: Pane }): ReactNode {
  const [dragged, setDragged] = useState<number>();
  const saved = usePaneWidth();
  const width = dragged ?? saved;

  function drag(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) setDragged(clampWidth(innerWidth - event.clientX - 12));
  }

  function save(paneWidth: number): void {
    prefer({ layout: { paneWidth } });
    setDragged(undefined);
  }

  function nudge({ key }: KeyboardEvent): void {
    if (KEY_STEPS[key]) save(clampWidth(width + KEY_STEPS[key]));
  }

  return (
    <>
      <hr
        className="pane-handle"
        tabIndex={0}
        aria-label={text.resizePane}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={WIDTH.min}
        aria-valuemax={WIDTH.max}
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
