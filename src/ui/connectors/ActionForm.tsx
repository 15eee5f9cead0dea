import type { ReactNode, SubmitEvent } from "react";
import { useAction } from "../app/calls.ts";
import { Button } from "../kit/Button.tsx";
import { LarkProblem } from "./LarkProblem.tsx";

type ActionFormProps = {
  action: string;
  valid: boolean;
  /** Beside the button. */
  note?: string;
  onSubmit(): Promise<unknown>;
  children: ReactNode;
};

/** A form with one button. If `onSubmit` fails it shows why beside the button, and keeps what was typed. */
export function ActionForm({ action, valid, note, onSubmit, children }: ActionFormProps): ReactNode {
  const { busy, failure, run } = useAction();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (valid && !busy) void run(onSubmit);
  }

  return (
    <form className="lark-stack" onSubmit={submit} noValidate>
      {children}
      <footer className="lark-footer" data-ready={valid}>
        <LarkProblem failure={failure} />
        <div className="lark-row">
          <Button type="submit" size="large" variant="primary" disabled={!valid || busy}>
            {action}
          </Button>
          <span className="meta" role="status">
            {note}
          </span>
        </div>
      </footer>
    </form>
  );
}
