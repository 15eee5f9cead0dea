import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { useStore } from "../store.ts";
import { describeCommand } from "./commands.ts";
import { type Pane, pane } from "./navigation.ts";
import { prefer, preferences } from "./preferences.ts";
import { ExplainPane, FilesPane } from "./screens.ts";
import { text } from "./strings.ts";

const WIDTH = { min: 280, max: 960 };

/** Each pane keeps a width of its own, under the preference `saved`. */
const PANES = {
  explain: { command: "toggle_pane", saved: "paneWidth", initial: 360 },
  files: { command: "files", saved: "filesWidth", initial: 480 },
} as const;
const KEY_STEPS: Record<string, number> = { ArrowLeft: 16, ArrowRight: -16 };

function clampWidth(width: number): number {
  return Math.round(Math.min(WIDTH.max, innerWidth / 2, Math.max(WIDTH.min, width)));
}

export function usePaneWidth(kind: Pane["kind"] = "explain"): number {
  return useStore(preferences, ({ layout }) => Number(layout[PANES[kind].saved] ?? PANES[kind].initial));
}

function close(): void {
  pane.set(undefined);
}

export function RightPane({ session, open }: { session: SessionSummary; open: Pane }): ReactNode {
  const [dragged, setDragged] = useState<number>();
  const saved = usePaneWidth(open.kind);
  const width = dragged ?? saved;

  function drag(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) setDragged(clampWidth(innerWidth - event.clientX - 12));
  }

  function save(chosen: number): void {
    prefer({ layout: { [PANES[open.kind].saved]: chosen } });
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
      <aside
        className={`surface pane pane-${open.kind}`}
        style={{ width }}
        aria-label={describeCommand(PANES[open.kind].command).label}
        data-pane
      >
        <Boundary key={`${session.id} ${open.kind}`}>
          {open.kind === "files" ? (
            <FilesPane session={session} file={open.file} onClose={close} />
          ) : (
            <ExplainPane session={session} selection={open.selection} onClose={close} />
          )}
        </Boundary>
      </aside>
    </>
  );
}
