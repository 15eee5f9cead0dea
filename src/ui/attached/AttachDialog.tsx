import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CodexServer, ThreadDescriptor } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { FormDialog } from "../goals/forms/FormDialog.tsx";
import { formatDateTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Input } from "../kit/Field.tsx";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { invalidate } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { Choice } from "../runtimes/Choice.tsx";
import { obstacles, routes, text } from "./strings.ts";

const HOSTS = ["codexHere", "codexOnPort", "worker"] as const;
type Host = (typeof HOSTS)[number];

export function AttachDialog({ goal, agent, onClose }: { goal: string; agent: string; onClose(): void }): ReactNode {
  const [host, setHost] = useState<Host>("codexHere");
  const [typed, setTyped] = useState({ url: "", token_file: "", surface: "", session: "" });
  const [server, setServer] = useState<CodexServer>();
  const [ref, setRef] = useState("");
  const search = { codexHere: { goal }, codexOnPort: server && { goal, server }, worker: undefined }[host];
  const { data: threads, failure } = useEngineQuery("attach/discover", search);
  const [surface, session] = [typed.surface.trim(), typed.session.trim()];

  const field = (name: keyof typeof typed, placeholder?: string): ReactNode => (
    <Input
      placeholder={placeholder}
      value={typed[name]}
      onChange={(event) => setTyped({ ...typed, [name]: event.target.value })}
    />
  );

  /** A token goes out only to an address that the person has finished typing. */
  function look(): void {
    if (host === "codexOnPort") setServer({ url: typed.url.trim(), token_file: typed.token_file.trim() });
    invalidate("attach/discover");
  }

  const attach = (): Promise<unknown> =>
    search ? api["attach/codex"]({ ...search, agent, ref }) : api["attach/worker"]({ goal, agent, surface, session });
  const valid = host === "worker" ? Boolean(surface && session) : Boolean(threads?.some((one) => one.ref === ref));
  return (
    <FormDialog title={text.attach} action={text.attachAction} valid={valid} onSubmit={attach} onClose={onClose}>
      <p>{text.attachWhy(agent)}</p>
      <Field label={text.host}>
        <Select<Host> value={host} options={HOSTS.map((value) => ({ value, label: text[value] }))} onChange={setHost} />
      </Field>
      {host === "codexOnPort" && (
        <div className="goal-form-row">
          <Field label={text.url}>{field("url", "ws://127.0.0.1:4500")}</Field>
          <Field label={text.tokenFile}>{field("token_file")}</Field>
        </div>
      )}
      {host === "worker" ? (
        <div className="goal-form-row">
          <Field label={text.surface}>{field("surface")}</Field>
          <Field label={text.session} hint={text.sessionHint}>
            {field("session")}
          </Field>
        </div>
      ) : (
        <section className="goal-section" aria-label={text.threads}>
          <header>
            <span className="field-label spacer">{text.threads}</span>
            <Button variant="quiet" icon={RefreshCw} onClick={look}>
              {text.lookAgain}
            </Button>
          </header>
          {failure && <Problem failure={failure} />}
          {threads?.length === 0 && <p className="notice">{text.noThreads}</p>}
          <div className="choices">
            {threads?.map((thread) => (
              <Thread
                key={thread.ref}
                thread={thread}
                chosen={thread.ref === ref}
                onChoose={() => setRef(thread.ref)}
              />
            ))}
          </div>
        </section>
      )}
    </FormDialog>
  );
}

type ThreadProps = { thread: ThreadDescriptor; chosen: boolean; onChoose(): void };

function Thread({ thread: { title, folder, route, updated_at, obstacle }, ...choice }: ThreadProps): ReactNode {
  const detail = [folder, formatDateTime(updated_at), obstacle && obstacles[obstacle]].filter(Boolean).join(" · ");
  return (
    <Choice group="thread" title={title || text.untitled} detail={detail} disabled={Boolean(obstacle)} {...choice}>
      <span className="meta">{routes[route]}</span>
    </Choice>
  );
}
