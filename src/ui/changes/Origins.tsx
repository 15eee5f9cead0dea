import type { ReactNode } from "react";
import type { ChangeOrigin } from "../../protocol/index.ts";
import { showConversation, showLedger } from "../app/navigation.ts";
import { formatTime } from "../i18n/format.ts";
import { Literal } from "../kit/Literal.tsx";
import { Link } from "../ledger/IdLink.tsx";
import { decisions } from "../ledger/record-strings.ts";
import { verbOf } from "../transcript/strings.ts";
import { text } from "./strings.ts";

type OriginsProps = { origins: ChangeOrigin[]; total: number; nameOf(turn: string): string };

/** Each call that changed a file, latest first, one click from its records. */
export function Origins({ origins, total, nameOf }: OriginsProps): ReactNode {
  return (
    <ul className="origins" aria-label={text.origins}>
      {origins.toReversed().map((origin, index) => (
        <li key={index}>
          <time className="meta">{formatTime(origin.at)}</time>
          {origin.call ? (
            <CallOrigin call={origin.call} approval={origin.approval} />
          ) : (
            <TurnOrigin start={origin.start} name={nameOf(origin.turn_id)} />
          )}
        </li>
      ))}
      {total > origins.length && <li className="meta">{text.more(total - origins.length)}</li>}
    </ul>
  );
}

function CallOrigin({
  call,
  approval,
}: {
  call: NonNullable<ChangeOrigin["call"]>;
  approval: ChangeOrigin["approval"];
}): ReactNode {
  const { name, target, message_id, thread } = call;
  const showCall = (): void => (thread ? showLedger({ record: message_id, thread }) : showConversation(message_id));
  return (
    <>
      <span>{thread ? `${text.subagent} · ${verbOf(name)}` : verbOf(name)}</span>
      <code className="truncate spacer" title={target}>
        <Literal>{target}</Literal>
      </code>
      <Link onFollow={showCall}>{text.call}</Link>
      {approval && (
        <Link onFollow={() => showLedger({ record: approval.id })}>
          {approval.decision === "rule" ? decisions.rule : text.approval}
        </Link>
      )}
      <Link onFollow={() => showLedger({ requestBehind: message_id, thread })}>{text.request}</Link>
    </>
  );
}

function TurnOrigin({ start, name }: { start?: string; name: string }): ReactNode {
  if (!start) return <span className="truncate spacer">{name}</span>;
  return (
    <>
      <span className="truncate spacer">{text.someCall}</span>
      <Link onFollow={() => showLedger({ record: start })}>{text.turn}</Link>
    </>
  );
}
