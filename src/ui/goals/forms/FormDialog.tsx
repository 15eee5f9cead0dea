import { Field as Base } from "@base-ui/react/field";
import { type ComponentProps, type KeyboardEvent, type ReactNode, type SubmitEvent, useId } from "react";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { Dialog } from "../../kit/Dialog.tsx";
import { pressed } from "../../kit/keys.ts";
import { Problem } from "../../kit/Problem.tsx";
import { bringIntoView } from "../../kit/scroll.ts";
import { text as kitText } from "../../kit/strings.ts";
import "./forms.css";

type FormDialogProps = {
  title: string;
  action: string;
  valid?: boolean;
  /** Another thing that the form can do, such as remove what it edits. */
  other?: { label: string; run(): Promise<unknown> };
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
};

/** A dialog that closes when `onSubmit` succeeds. If that fails it shows why, and keeps what was typed. */
export function FormDialog({
  title,
  action,
  valid = true,
  other,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const form = useId();
  const { busy, failure, run } = useAction();

  function submit(event: SubmitEvent | KeyboardEvent): void {
    event.preventDefault();
    if (valid && !busy) void run(() => onSubmit().then(onClose));
  }

  const actions = (
    <>
      {other && (
        <Button
          size="large"
          variant="quiet"
          className="goal-form-other tone-failed"
          disabled={busy}
          onClick={() => run(() => other.run().then(onClose))}
        >
          {other.label}
        </Button>
      )}
      <Button size="large" variant="quiet" onClick={onClose}>
        {kitText.cancel}
      </Button>
      <Button type="submit" form={form} size="large" variant="primary" disabled={!valid || busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} size="medium" actions={actions} onClose={onClose}>
      <form
        id={form}
        className="goal-form"
        onSubmit={submit}
        onKeyDown={(event) => pressed(event, "Mod+Enter") && submit(event)}
        noValidate
      >
        {children}
        {failure && (
          <div ref={bringIntoView}>
            <Problem failure={failure} />
          </div>
        )}
      </form>
    </Dialog>
  );
}

/** A field of several lines, for inside a `Field`. */
export function Lines({ className = "", ...rest }: ComponentProps<"textarea">): ReactNode {
  return <Base.Control render={<textarea className={`input ${className}`} spellCheck={false} {...rest} />} />;
}
