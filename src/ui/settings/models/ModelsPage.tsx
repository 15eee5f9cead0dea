import { Info, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SettingsView } from "../../../protocol/index.ts";
import { routeOf } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button, IconButton } from "../../kit/Button.tsx";
import { Confirm } from "../../kit/Dialog.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { putSettings } from "../../query/events.ts";
import { text as settingsText } from "../strings.ts";
import { WithSettings } from "../WithSettings.tsx";
import type { SavedProfile } from "./draft.ts";
import { ModelForm } from "./ModelForm.tsx";
import { ProfileFacts } from "./ProfileFacts.tsx";
import { text } from "./strings.ts";

export function ModelsPage(): ReactNode {
  return <WithSettings>{(view) => <Models view={view} />}</WithSettings>;
}

function Models({ view }: { view: SettingsView }): ReactNode {
  const [editing, setEditing] = useState<{ saved?: SavedProfile }>();
  const close = (): void => setEditing(undefined);
  if (view.profiles.length === 0 && !view.environment) return <ModelForm view={view} onSaved={close} />;
  if (editing) return <ModelForm view={view} saved={editing.saved} onSaved={close} onCancel={close} />;

  return (
    <>
      {view.environment && (
        <p className="model-environment">
          <Info />
          {text.environment(view.environment.model)}
        </p>
      )}
      {view.profiles.length > 0 && <ModelList view={view} onEdit={(saved) => setEditing({ saved })} />}
      <div>
        <Button size="large" icon={Plus} onClick={() => setEditing({})}>
          {text.add}
        </Button>
      </div>
      <ProfileFacts key={view.profile} />
      <p className="model-foot meta">{settingsText.nextTurn}</p>
    </>
  );
}

function ModelList({ view, onEdit }: { view: SettingsView; onEdit(saved: SavedProfile): void }): ReactNode {
  const [doomed, setDoomed] = useState<string>();
  const { failure, run } = useAction();

  function remove(name: string): void {
    setDoomed(undefined);
    void run(() => api["model/delete"]({ name }).then(putSettings));
  }

  return (
    <fieldset className="model-list" aria-label={text.chosen}>
      {view.profiles.map((saved) => (
        <div key={saved.name} className="model-row">
          <label className="radio-label">
            <input
              type="radio"
              name="profile"
              checked={saved.name === view.profile}
              onChange={() => run(() => api["settings/update"]({ profile: saved.name }).then(putSettings))}
            />
            <strong className="truncate">{saved.model}</strong>
            <span className="meta truncate">
              {saved.name !== saved.model && `${saved.name} · `}
              {routeOf(saved.baseUrl)} · {saved.has_key ? text.hasKey : text.hasNoKey}
            </span>
          </label>
          <IconButton icon={Pencil} label={text.edit(saved.name)} onClick={() => onEdit(saved)} />
          <IconButton icon={Trash2} label={text.removeNamed(saved.name)} onClick={() => setDoomed(saved.name)} />
        </div>
      ))}
      {failure && <Problem failure={failure} />}
      {doomed && (
        <Confirm
          title={text.removeNamed(doomed)}
          action={text.remove}
          onConfirm={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          {text.removeWhy}
        </Confirm>
      )}
    </fieldset>
  );
}
