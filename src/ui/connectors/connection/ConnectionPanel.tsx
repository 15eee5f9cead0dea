import { type ReactNode, useState } from "react";
import type { AppView, ConnectionView } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { Confirm } from "../../kit/Dialog.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { LarkProblem } from "../LarkProblem.tsx";
import { StateMark } from "../StateMark.tsx";
import { useChats } from "./chats.ts";
import { Health } from "./Health.tsx";
import { Letters } from "./Letters.tsx";
import { Settings } from "./Settings.tsx";
import { text } from "./strings.ts";

export function ConnectionPanel({ connection, apps }: { connection: ConnectionView; apps: AppView[] }): ReactNode {
  const { id, source_kind, session_replaced } = connection;
  const { data: detail, failure } = useEngineQuery("connector/detail", { connection: id });
  const { chats } = useChats(source_kind === "chat" ? detail?.app : undefined);
  if (!detail) return <LarkProblem failure={failure} />;
  const { source, app } = detail;
  const place = source.kind === "chat" ? source.chat : source.document;
  const name = chats.find(({ value }) => value === place)?.label ?? place;
  const unheard = apps.find((each) => each.id === app)?.unheard ?? [];
  return (
    <section className="lark-stack" aria-label={name}>
      <Heading name={name} connection={connection} />
      <Health connection={connection} />
      {session_replaced && <Rebind connection={id} />}
      <Letters connection={id} which="dead" count={connection.dead_letters} />
      <Letters connection={id} which="pending" count={connection.urgency.pending_count} />
      <Letters connection={id} which="passed_over" count={connection.passed_over} />
      <Settings connection={connection} detail={detail} chats={chats} unheard={unheard} />
    </section>
  );
}

function Heading({ name, connection: view }: { name: string; connection: ConnectionView }): ReactNode {
  const { busy, failure = view.problem, run } = useAction();
  const [isDetaching, setDetaching] = useState(false);
  const connection = view.id;
  const unsettled = view.urgency.pending_count + view.dead_letters;

  function detach(): void {
    setDetaching(false);
    void run(() => api["connector/detach"]({ connection, discard: unsettled > 0 }));
  }

  return (
    <>
      <header className="lark-row">
        <h3 className="truncate">{name}</h3>
        <span className="meta spacer">
          <StateMark state={view.state} />
        </span>
        <Button aria-busy={busy} onClick={() => run(() => api["connector/reconnect"]({ connection }))}>
          {text.reconnect}
        </Button>
        <Button onClick={() => setDetaching(true)}>{text.detach}</Button>
      </header>
      <LarkProblem failure={failure} />
      {isDetaching && (
        <Confirm
          title={text.detachTitle(name)}
          action={text.detach}
          onConfirm={detach}
          onClose={() => setDetaching(false)}
        >
          {text.detachWarning} {unsettled > 0 && text.discards(unsettled)}
        </Confirm>
      )}
    </>
  );
}

function Rebind({ connection }: { connection: string }): ReactNode {
  const { failure, run } = useAction();
  const rebind = (queued: "keep" | "dead_letter"): Promise<void> =>
    run(() => api["connector/rebind"]({ connection, queued }));
  return (
    <div className="lark-box">
      <p className="tone-needs-you">{text.replaced}</p>
      <div className="lark-row">
        <Button onClick={() => rebind("keep")}>{text.rebindKeeping}</Button>
        <Button onClick={() => rebind("dead_letter")}>{text.rebindWithout}</Button>
      </div>
      <LarkProblem failure={failure} />
    </div>
  );
}
