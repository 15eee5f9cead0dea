import { MessageSquare, ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import type { LedgerRecord, Message } from "../../protocol/index.ts";
import { blocksOf, detailsOf } from "../../protocol/index.ts";
import { showConversation, showLedger } from "../app/navigation.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { Fields, RawJson } from "./Fields.tsx";
import { Fold } from "./Fold.tsx";
import { MessageText, Text } from "./MessageText.tsx";
import { useViewer } from "./place.ts";
import { text } from "./strings.ts";

export function RecordView({ record }: { record: LedgerRecord }): ReactNode {
  const { thread } = useViewer();
  const isMessage = "role" in record;
  const hasRequest = isMessage ? record.role !== "user" : "context_id" in record;
  const inConversation = isMessage && !thread;
  return (
    <>
      {(hasRequest || inConversation) && (
        <div className="ledger-actions">
          {hasRequest && (
            <Button icon={ScanSearch} onClick={() => showLedger({ requestBehind: record.id, thread })}>
              {text.openRequest}
            </Button>
          )}
          {inConversation && (
            <Button icon={MessageSquare} onClick={() => showConversation(record.id)}>
              {text.showInConversation}
            </Button>
          )}
        </div>
      )}
      {isMessage ? <MessageView message={record} /> : <Fields value={record} />}
      <RawJson label={text.rawJson} json={JSON.stringify(record)} />
    </>
  );
}

function MessageView({ message }: { message: Message }): ReactNode {
  return (
    <>
      <MessageText blocks={blocksOf(message)} />
      {message.role === "tool" && message.clipped && (
        <Fold label={text.wholeOutput}>
          <WholeOutput id={message.id} />
        </Fold>
      )}
      <Fields value={detailsOf(message)} />
    </>
  );
}

function WholeOutput({ id }: { id: string }): ReactNode {
  const { session, thread } = useViewer();
  const { data, failure } = useEngineQuery("history/output", { session, thread, id });
  return failure ? <Problem failure={failure} /> : data && <Text>{data}</Text>;
}
