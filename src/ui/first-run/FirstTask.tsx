import type { KeyboardEvent, ReactNode } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { Button } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { Problem } from "../kit/Problem.tsx";
import { createStore, useStore } from "../store.ts";
import { text } from "./strings.ts";

/** Kept outside the step, which unmounts while the person changes the model. */
const typedTask = createStore("");

type FirstTaskProps = { workspace: string; onStarted(session: SessionSummary): void; onSkip(): void };

export function FirstTask({ workspace, onStarted, onSkip }: FirstTaskProps): ReactNode {
  const task = useStore(typedTask);
  const { busy, failure, run } = useAction();
  const ready = task.trim() !== "" && !busy;

  async function start(): Promise<void> {
    const session = await api["session/create"]({ workspace });
    await api["turn/send"]({ session: session.id, text: task, key: crypto.randomUUID() });
    typedTask.set("");
    onStarted(session);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!pressed(event, "Enter")) return;
    event.preventDefault();
    if (ready) void run(start);
  }

  return (
    <>
      <textarea
        className="input"
        aria-label={text.task}
        placeholder={text.example}
        value={task}
        onChange={(event) => typedTask.set(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {failure && <Problem failure={failure} />}
      <footer>
        <span className="meta spacer">{text.asksFirst}</span>
        <Button size="large" variant="quiet" onClick={onSkip}>
          {text.later}
        </Button>
        <Button size="large" variant="primary" disabled={!ready} onClick={() => run(start)}>
          {text.start}
        </Button>
      </footer>
    </>
  );
}
