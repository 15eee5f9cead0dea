import { type ReactNode, useState } from "react";
import type { AppView } from "../../protocol/index.ts";
import { Field } from "../kit/Field.tsx";
import { Select } from "../kit/Select.tsx";
import { text } from "./strings.ts";

/** The app to use, and a field to choose it by if there are several. */
export function useAppChoice(apps: AppView[]): { app?: AppView; field: ReactNode } {
  const [chosen, choose] = useState<string>();
  const app = apps.find(({ id }) => id === chosen) ?? apps[0];
  const options = apps.map(({ id, name }) => ({ value: id, label: `${name} · ${id}` }));
  const field = app && apps.length > 1 && (
    <Field label={text.app}>
      <Select value={app.id} options={options} onChange={choose} />
    </Field>
  );
  return { app, field };
}
