import { Check, Info } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import type { InputOf, ModelTest, SettingsView } from "../../../protocol/index.ts";
import { freeName } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { text as kitText } from "../../kit/strings.ts";
import { putSettings } from "../../query/events.ts";
import {
  addedOver,
  type Draft,
  draftOfPreset,
  draftOfProfile,
  matchingProfile,
  readDraft,
  type SavedProfile,
} from "./draft.ts";
import { MoreFields } from "./MoreFields.tsx";
import { ServiceFields } from "./ServiceFields.tsx";
import { text } from "./strings.ts";
import "./models.css";

type ModelFormProps = {
  view: SettingsView;
  saved?: SavedProfile;
  onSaved(): void;
  onCancel?(): void;
  cancelLabel?: string;
};

/** Adds a model, or changes the `saved` one. */
export function ModelForm({ view, saved, onSaved, onCancel, cancelLabel }: ModelFormProps): ReactNode {
  const [draft, setDraft] = useState(saved ? draftOfProfile(saved) : draftOfPreset(view.presets[0]));
  const [checked, setChecked] = useState(false);
  const [tested, setTested] = useState<{ draft: Draft; result: ModelTest }>();
  const testing = useAction(draft);
  const saving = useAction(draft);
  const { profile, errors } = readDraft(draft);
  const twin = saved ? undefined : matchingProfile(draft, view.profiles);
  const fields = { draft, errors: checked ? errors : {}, onChange: setDraft };
  // A connection test's result is hidden once any field changes.
  const result = tested?.draft === draft && !testing.busy ? tested.result : undefined;
  const failure = saving.failure ?? testing.failure ?? (result?.ok === false ? result.failure : undefined);

  function checkedInput(): InputOf<"model/save"> | undefined {
    setChecked(true);
    if (!profile) return undefined;
    const apiKey = draft.apiKey.trim() || undefined;
    if (twin) return { name: twin.name, profile: addedOver(twin, profile, view.presets), apiKey };
    const taken = view.profiles.map(({ name }) => name);
    return { name: saved?.name ?? freeName(profile.model, taken), profile, apiKey };
  }

  function test(): void {
    const input = checkedInput();
    if (input) void testing.run(async () => setTested({ draft, result: await api["model/test"](input) }));
  }

  function save(event: SubmitEvent): void {
    event.preventDefault();
    const input = checkedInput();
    if (input) void saving.run(() => api["model/save"](input).then(putSettings).then(onSaved));
  }

  return (
    <form className="model-form" onSubmit={save} noValidate>
      <ServiceFields {...fields} presets={view.presets} saved={saved ?? twin} isNew={!saved} others={view.profiles} />
      {twin && (
        <p className="model-terms meta">
          <Info />
          {text.alreadySaved(twin.name)}
        </p>
      )}
      <MoreFields {...fields} defaultBudget={view.limits.contextCharLimit} />
      <footer>
        {failure && <Problem failure={failure} />}
        <Button size="large" disabled={testing.busy} onClick={test}>
          {text.test}
        </Button>
        <output className="spacer">
          {testing.busy && <span className="meta">{text.testing}</span>}
          {result?.ok && (
            <span className="model-connected tone-verified">
              <Check />
              {text.connected(result.ms)}
            </span>
          )}
        </output>
        {onCancel && (
          <Button size="large" variant="quiet" onClick={onCancel}>
            {cancelLabel ?? kitText.cancel}
          </Button>
        )}
        <Button type="submit" size="large" variant="primary" disabled={saving.busy}>
          {text.saveAndUse}
        </Button>
      </footer>
    </form>
  );
}
