import { type ReactNode, useState } from "react";
import type { RuntimeKind, SessionSummary } from "../../protocol/index.ts";
import { preferences } from "../app/preferences.ts";
import { draftOf, returnToDraft } from "../composer/drafts.ts";
import { FormDialog } from "../goals/forms/FormDialog.tsx";
import { runtimeName } from "../goals/state-strings.ts";
import { Button } from "../kit/Button.tsx";
import { newSession } from "../session/actions.ts";
import { RuntimeField } from "./RuntimeField.tsx";
import { text } from "./strings.ts";

/** Names the session's runtime. That never changes, so choosing another gives a new session, with the draft. */
export function RuntimeButton({ session }: { session: SessionSummary }): ReactNode {
  const own = session.runtime ?? "builtin";
  const [chosen, setChosen] = useState<RuntimeKind>();
  if (own === "attached" || session.demo || (session.title && own === "builtin")) return null;

  async function move(): Promise<void> {
    await newSession(session.workspace, chosen);
    const next = preferences.get().session;
    if (!next || next === session.id) return;
    returnToDraft(next, draftOf(session.id).get());
    draftOf(session.id).set("");
  }

  return (
    <>
      <Button
        variant="quiet"
        className="composer-model"
        aria-label={text.runsOn(runtimeName(own))}
        onClick={() => setChosen(own)}
      >
        {runtimeName(own)}
      </Button>
      {chosen && (
        <FormDialog title={text.choose} action={text.use} onSubmit={move} onClose={() => setChosen(undefined)}>
          <p>{text.why}</p>
          <RuntimeField value={chosen} workspace={session.workspace} onChange={setChosen} />
        </FormDialog>
      )}
    </>
  );
}
