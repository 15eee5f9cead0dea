import { Check } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { useAction } from "../app/calls.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { text } from "./strings.ts";

type SaveFormProps = {
  values: unknown;
  changed: boolean;
  valid?: boolean;
  onSave(): Promise<unknown>;
  children: ReactNode;
};

/** A page of fields that are saved together. */
export function SaveForm({ values, changed, valid = true, onSave, children }: SaveFormProps): ReactNode {
  const { busy, failure, run } = useAction(values);
  const [saved, setSaved] = useState(false);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void run(() => onSave().then(() => setSaved(true)));
  }

  return (
    <form className="settings-form" onSubmit={submit} noValidate>
      <div>{children}</div>
      {failure && <Problem failure={failure} />}
      <footer>
        <p className="meta spacer">{text.nextTurn}</p>
        <output className="settings-status meta">
          {saved && !changed && (
            <>
              <Check />
              {text.saved}
            </>
          )}
        </output>
        <Button type="submit" variant="primary" size="large" disabled={!changed || !valid || busy}>
          {text.save}
        </Button>
      </footer>
    </form>
  );
}
