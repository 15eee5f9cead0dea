import type { ReactNode } from "react";
import { type Block, callsIn, reasoningIn, textIn } from "../../protocol/index.ts";
import { Images } from "../attachments/Images.tsx";
import { Output } from "../kit/Output.tsx";
import { Fold, useHoldsQuery } from "./Fold.tsx";
import { IdLink } from "./IdLink.tsx";
import { useViewer } from "./place.ts";
import { text } from "./strings.ts";

/** A message as plain text, not as Markdown, to show exactly what the model read. */
export function MessageText({ blocks }: { blocks: Block[] }): ReactNode {
  const reasoning = reasoningIn(blocks);
  const words = textIn(blocks);
  const images = blocks.flatMap((block) => (block.type === "image" ? block.name : []));
  const { session, thread } = useViewer();
  return (
    <div className="ledger-message">
      {reasoning && (
        <Fold label={text.reasoning} holds={reasoning}>
          <Text>{reasoning}</Text>
        </Fold>
      )}
      {words && <Text>{words}</Text>}
      <Images session={session} thread={thread} names={images} />
      {callsIn(blocks).map((call) => (
        <div key={call.id}>
          <p className="ledger-call">
            <code>{call.name}</code> <IdLink id={call.id} />
          </p>
          <Text>{call.arguments}</Text>
        </div>
      ))}
    </div>
  );
}

/** Long text folds, unless it holds what the person is looking for. */
export function Text({ children }: { children: string }): ReactNode {
  return <Output whole={useHoldsQuery(children)}>{children}</Output>;
}
