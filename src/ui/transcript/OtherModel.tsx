import { Settings } from "lucide-react";
import type { ReactNode } from "react";
import type { SettingsView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { runCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Menu, MenuItem } from "../kit/Menu.tsx";
import { putSettings } from "../query/events.ts";
import { useEngineQuery, useList } from "../query/hooks.ts";
import { chosenFor, type Offered, offeredIn } from "../settings/models/choice.ts";
import { text } from "./strings.ts";

const MOST_SHOWN = 20;

/** After a refused model: choosing another goes on with the turn. */
export function OtherModel({ session }: { session: string }): ReactNode {
  const { data: view } = useEngineQuery("settings/get", {});
  const summary = useList("session/list").find(({ id }) => id === session);
  if (!view || !summary) return null;
  // A goal's agent has a model of its own, and the person may have chosen another since.
  const chosen = chosenFor(summary, view);
  const refused = chosen?.model === summary.model ? chosen : undefined;
  return (
    <Menu trigger={<Button variant="primary">{text.otherModel}</Button>}>
      {refused && refused.name !== "environment" && <AtSameService session={session} refused={refused} />}
      <Saved session={session} view={view} refused={refused} />
      <MenuItem icon={Settings} onClick={() => runCommand("settings")}>
        {text.allModels}
      </MenuItem>
    </Menu>
  );
}

function goOnAfter(change: Promise<unknown>, session: string): void {
  void attempt(change.then(() => api["turn/continue"]({ session })));
}

/** One of these takes the refused model's place in its profile. The service is asked only once the menu is open. */
function AtSameService({ session, refused: { name } }: { session: string; refused: Offered }): ReactNode {
  const { data: models, failure } = useEngineQuery("model/others", { name });
  if (!models) return !failure && <p className="menu-item meta">{text.askingService}</p>;
  return models.slice(0, MOST_SHOWN).map((model) => (
    <MenuItem key={model} onClick={() => goOnAfter(api["model/replace"]({ name, model }).then(putSettings), session)}>
      {model}
    </MenuItem>
  ));
}

function Saved({ session, view, refused }: { session: string; view: SettingsView; refused?: Offered }): ReactNode {
  const others = offeredIn(view).filter(({ name }) => name !== refused?.name);
  return others.map(({ name, model, baseUrl }) => (
    <MenuItem key={name} onClick={() => goOnAfter(api["session/choose"]({ session, profile: name }), session)}>
      {model} <span className="meta">{new URL(baseUrl).host}</span>
    </MenuItem>
  ));
}
