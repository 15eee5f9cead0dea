import { Menu } from "@base-ui/react/menu";
import { Check, Settings } from "lucide-react";
import type { ReactNode, RefObject } from "react";
import type { ChoiceChange, Effort, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { runCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { MenuItem } from "../kit/Menu.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { chosenFor, type Offered, offeredIn, USUAL_EFFORTS } from "../settings/models/choice.ts";
import { effortNames } from "../settings/models/effort-strings.ts";
import { text } from "./strings.ts";

type ModelPickerProps = { session: SessionSummary; messageBox: RefObject<HTMLElement | null> };

/** The model and effort of the session's next turn. */
export function ModelPicker({ session, messageBox }: ModelPickerProps): ReactNode {
  const { data: view } = useEngineQuery("settings/get", {});
  const offered = view ? offeredIn(view) : [];
  if (!view || session.demo || offered.length === 0) {
    return (
      <Button variant="quiet" className="composer-model" onClick={() => runCommand("settings")}>
        <span className="truncate">{session.demo ? text.scripted : text.chooseModel}</span>
      </Button>
    );
  }

  const chosen = chosenFor(session, view);
  const effort = session.choice?.effort ?? chosen?.effort;
  const label = [chosen?.model ?? text.chooseModel, ...(effort ? [effortNames[effort]] : [])].join(" · ");
  const choose = (change: ChoiceChange): void =>
    void attempt(api["session/choose"]({ session: session.id, ...change }));
  return (
    <Menu.Root>
      <Menu.Trigger render={<Button variant="quiet" className="composer-model" />}>
        <span className="truncate">{label}</span>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner side="top" align="start" sideOffset={4} className="positioner">
          <Menu.Popup className="popup menu model-menu" finalFocus={messageBox}>
            <Menu.RadioGroup value={chosen?.name ?? ""} onValueChange={(profile: string) => choose({ profile })}>
              <Menu.GroupLabel className="meta">{text.sessionModel}</Menu.GroupLabel>
              {offered.map(({ name, model, baseUrl }) => (
                <Item key={name} value={name} label={model} note={noteOf(name, model, baseUrl)} />
              ))}
            </Menu.RadioGroup>
            {chosen && <Efforts model={chosen} own={session.choice?.effort} onChoose={choose} />}
            <MenuItem icon={Settings} onClick={() => runCommand("settings")}>
              {text.manageModels}
            </MenuItem>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

/** What tells two profiles of one model apart. */
function noteOf(name: string, model: string, baseUrl: string): string {
  if (name === "environment") return text.fromEnvironment;
  return name === model || name === "default" ? new URL(baseUrl).host : name;
}

type EffortsProps = { model: Offered; own?: Effort; onChoose(change: ChoiceChange): void };

function Efforts({ model, own, onChoose }: EffortsProps): ReactNode {
  // One that was chosen for another model stays in sight, so that it can be changed.
  const levels = [...new Set([...(model.efforts ?? USUAL_EFFORTS), ...(own ? [own] : [])])];
  if (levels.length === 0) return null;
  return (
    <Menu.RadioGroup value={own ?? ""} onValueChange={(effort: Effort | "") => onChoose({ effort: effort || null })}>
      <Menu.GroupLabel className="meta">{text.effort}</Menu.GroupLabel>
      <Item value="" label={effortNames.default} note={model.effort && effortNames[model.effort]} />
      {levels.map((level) => (
        <Item key={level} value={level} label={effortNames[level]} />
      ))}
    </Menu.RadioGroup>
  );
}

function Item({ value, label, note }: { value: string; label: string; note?: string }): ReactNode {
  return (
    <Menu.RadioItem value={value} className="menu-item" closeOnClick>
      <span className="truncate">{label}</span>
      <span className="meta truncate spacer">{note}</span>
      <Menu.RadioItemIndicator render={<Check />} />
    </Menu.RadioItem>
  );
}
