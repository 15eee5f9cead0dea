import type { ReactNode } from "react";
import type { AttachmentView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { FormDialog } from "../goals/forms/FormDialog.tsx";
import { CodeBlock } from "../kit/CodeBlock.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";

type DialogProps = { view: AttachmentView; onClose(): void };

export function AutomationDialog({ view: { id: attachment, route, policy }, onClose }: DialogProps): ReactNode {
  const { data, failure } = useEngineQuery("attach/automation", { attachment });
  const send = (): Promise<unknown> =>
    api["attach/send"]({ attachment, text: data?.prompt ?? "", key: crypto.randomUUID() });
  const steps = (
    <div className="automation">
      {failure && <Problem failure={failure} />}
      <p>{route === "bridge" ? text.setupWorker : text.setupCodex}</p>
      <CodeBlock code={data?.setup ?? ""} />
      <p>{text.promptStep}</p>
      <CodeBlock code={data?.prompt ?? ""} />
      {policy && <p className="meta">{text.policy(policy.sandbox, policy.approvals)}</p>}
    </div>
  );
  if (!data && !failure) return null;
  // A worker takes messages only once it has been given the prompt.
  if (route === "bridge")
    return (
      <Dialog title={text.automation} size="medium" onClose={onClose}>
        {steps}
      </Dialog>
    );
  return (
    <FormDialog title={text.automation} action={text.sendPrompt} valid={!failure} onSubmit={send} onClose={onClose}>
      {steps}
    </FormDialog>
  );
}

export function DetachDialog({ view: { id: attachment, pending, undecided }, onClose }: DialogProps): ReactNode {
  const unanswered = pending + undecided;
  const detach = (): Promise<unknown> => api["attach/detach"]({ attachment, dead_letter: unanswered > 0 });
  return (
    <FormDialog title={text.detach} action={text.detach} onSubmit={detach} onClose={onClose}>
      <p>{text.detachWhy}</p>
      {unanswered > 0 && <p className="tone-needs-you">{text.detachDrops(unanswered)}</p>}
    </FormDialog>
  );
}
