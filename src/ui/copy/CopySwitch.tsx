import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { isOfSession, view } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Tooltip } from "../kit/Tooltip.tsx";
import { isAtWork } from "../session/activity.ts";
import { useStore } from "../store.ts";
import { text } from "./strings.ts";
import "./copy.css";

/** Beside a goal there is none, since the goal decides where its agents work. */
export function CopySwitch({ session: { id, lane = false, status } }: { session: SessionSummary }): ReactNode {
  if (!useStore(view, isOfSession)) return null;
  return (
    <Tooltip label={lane ? text.leaveHint : text.useHint}>
      <Button
        variant="quiet"
        icon={Layers}
        className={lane ? "copy-switch" : "button-icon"}
        aria-label={text.use}
        aria-pressed={lane}
        disabled={isAtWork(status)}
        onClick={() => attempt(api["copy/use"]({ session: id, on: !lane }))}
      >
        {lane && text.inCopy}
      </Button>
    </Tooltip>
  );
}
