import { Info } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import {
  API_NAMES,
  APIS,
  completeAddress,
  isSameAddress,
  missedPlan,
  type Preset,
  routeOf,
} from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { Field, Input } from "../../kit/Field.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { Select } from "../../kit/Select.tsx";
import { DraftField, type DraftProps, DraftSelect } from "./DraftField.tsx";
import { baseUrlError, draftOfPreset, keyError, movedBetween, presetAt, type SavedProfile } from "./draft.ts";
import { text } from "./strings.ts";

const OTHER = "other";

type ServiceFieldsProps = DraftProps & {
  presets: Preset[];
  saved?: SavedProfile;
  isNew: boolean;
  others: SavedProfile[];
};

/** Where the model is, its name and its key. */
export function ServiceFields({ presets, saved, isNew, others, ...fields }: ServiceFieldsProps): ReactNode {
  const { draft, onChange } = fields;
  const [picked, setPicked] = useState(() => presetAt(draft.baseUrl, presets, undefined));
  const preset = presetAt(draft.baseUrl, presets, picked);
  const options = presets.map(({ id, name, local }) => ({ value: id, label: local ? text.local(name) : name }));
  const route = baseUrlError(draft.baseUrl) ? undefined : routeOf(draft.baseUrl);
  const hasTerms = presets.some(({ terms, baseUrl }) => terms && baseUrl === route);
  const missed = route && missedPlan(presets, route);
  // A preset's own address needs no choice of API, unless the profile has made one.
  const isPresets = preset && (preset.own_address || route === preset.baseUrl) && [preset.api, ""].includes(draft.api);
  const apiNames = { "": text.apiByAddress, ...Object.fromEntries(APIS.map((api) => [api, API_NAMES[api]])) };

  function choose(id: string): void {
    const chosen = presets.find((each) => each.id === id);
    setPicked(chosen);
    // Choosing a preset resets every field, so that one service's key is never sent to another.
    onChange(draftOfPreset(chosen));
  }

  function moveTo(baseUrl: string): void {
    const moved = isNew ? movedBetween(draft, preset, presetAt(baseUrl, presets, picked)) : draft;
    onChange({ ...moved, baseUrl });
  }

  function keyHint(): string {
    if (saved?.has_key)
      return route && isSameAddress(saved.baseUrl, draft.baseUrl.trim()) ? text.keyKept : text.keyMoved;
    if (
      !saved &&
      route &&
      others.some(({ has_key, baseUrl }) => has_key && isSameAddress(baseUrl, draft.baseUrl.trim()))
    )
      return text.keyShared;
    if (hasTerms) return `${text.planKey}${text.keyHint}`;
    return preset?.local ? text.keyNotNeeded : text.keyHint;
  }

  return (
    <>
      <div className="model-pair">
        <Field label={text.service}>
          <Select
            value={preset?.id ?? OTHER}
            options={[...options, { value: OTHER, label: text.other }]}
            onChange={choose}
          />
        </Field>
        <Field label={text.baseUrl} error={fields.errors.baseUrl}>
          <Input
            placeholder={preset?.baseUrl ?? "https://api.example.com/v1"}
            value={draft.baseUrl}
            onChange={(event) => moveTo(event.target.value)}
          />
        </Field>
      </div>
      {(missed || hasTerms) && (
        <p className={missed ? "model-terms meta tone-needs-you" : "model-terms meta"}>
          <Info />
          {missed ? text.otherRoute(missed.baseUrl) : text.terms}
        </p>
      )}
      {!isPresets && <DraftSelect {...fields} name="api" label={text.api} names={apiNames} />}
      <ModelField key={draft.baseUrl} {...fields} preset={preset} saved={saved} />
      <DraftField {...fields} name="apiKey" label={text.apiKey} hint={keyHint()} type="password" />
    </>
  );
}

function ModelField({ preset, saved, ...fields }: DraftProps & { preset?: Preset; saved?: SavedProfile }): ReactNode {
  const { draft, onChange } = fields;
  const listId = useId();
  const [listed, setListed] = useState<string[]>();
  const { busy, failure, run } = useAction([draft.api, draft.apiKey, draft.model]);

  async function list(): Promise<void> {
    const models = await api["model/discover"]({
      baseUrl: completeAddress(draft.baseUrl.trim()),
      api: draft.api || undefined,
      name: saved?.name,
      apiKey: draft.apiKey,
    });
    setListed(models);
    // A paid service's first model is not chosen automatically, because it could be an expensive one.
    if (preset?.local) onChange((now) => ({ ...now, model: now.model || (models[0] ?? "") }));
  }

  return (
    <>
      <div className="model-name">
        <DraftField
          {...fields}
          name="model"
          label={text.model}
          list={listId}
          hint={listed && text.listed(listed.length)}
        />
        {!preset?.stated && (
          <Button
            size="large"
            disabled={busy || Boolean(baseUrlError(draft.baseUrl) ?? keyError(draft.apiKey))}
            onClick={() => run(list)}
          >
            {text.listModels}
          </Button>
        )}
      </div>
      <datalist id={listId}>
        {(listed ?? preset?.models)?.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      {failure && <Problem failure={failure} />}
    </>
  );
}
