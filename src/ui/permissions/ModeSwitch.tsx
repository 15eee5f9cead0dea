import { Menu } from "@base-ui/react/menu";
import { Check, FastForward, type LucideIcon, MessageCircleQuestionMark, NotebookPen } from "lucide-react";
import type { ReactNode, RefObject } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { MODES, type Mode } from "../../protocol/index.ts";
import { useCommand } from "../app/commands.ts";
import { isOfSession, view } from "../app/navigation.ts";
import { Button } from "../kit/Button.tsx";
import { Keys } from "../kit/Tooltip.tsx";
import { useStore } from "../store.ts";
import { MODE_KEYS, setMode } from "./modes.ts";
import { modeMeanings, modeNames, text } from "./strings.ts";
import "../kit/popups.css";
import "./permissions.css";

const ICONS: Record<Mode, LucideIcon> = { plan: NotebookPen, ask: MessageCircleQuestionMark, auto: FastForward };

type ModeSwitchProps = { session: SessionSummary; messageBox: RefObject<HTMLElement | null> };

export function ModeSwitch({ session: { id, mode }, messageBox }: ModeSwitchProps): ReactNode {
  const besideGoal = !useStore(view, isOfSession);
  useCommand("mode_plan", () => setMode(id, "plan"));
  useCommand("mode_ask", () => setMode(id, "ask"));
  useCommand("mode_auto", () => setMode(id, "auto"));

  const label = text.mode(modeNames[mode]);
  return (
    <Menu.Root>
      <Menu.Trigger
        render={<Button variant="quiet" className="mode-switch" icon={ICONS[mode]} />}
        aria-label={label}
        data-mode={mode}
      >
        <span aria-live="polite">{modeNames[mode]}</span>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner side="top" align="start" sideOffset={4} className="positioner">
          <Menu.Popup className="popup menu mode-menu" finalFocus={messageBox}>
            <Menu.RadioGroup value={mode} onValueChange={(chosen: Mode) => setMode(id, chosen)}>
              {MODES.map((each) => (
                <ModeItem key={each} mode={each} />
              ))}
            </Menu.RadioGroup>
            {besideGoal && <p className="meta">{text.ownTurns}</p>}
            <p className="meta">
              {text.nextMode}
              <Keys keys={MODE_KEYS} />
            </p>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

function ModeItem({ mode }: { mode: Mode }): ReactNode {
  const Icon = ICONS[mode];
  return (
    <Menu.RadioItem value={mode} className="menu-item" closeOnClick>
      <Icon />
      <span className="spacer">
        {modeNames[mode]}
        <span className="meta">{modeMeanings[mode]}</span>
      </span>
      <Menu.RadioItemIndicator render={<Check />} />
    </Menu.RadioItem>
  );
}
