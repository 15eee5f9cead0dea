import type { ReactNode } from "react";
import type { ChatMessage } from "../../protocol/chat.ts";
import { Output } from "../kit/Output.tsx";
import { Fold, useHoldsQuery } from "./Fold.tsx";
import { IdLink } from "./IdLink.tsx";
import { text } from "./strings.ts";

/** A message as plain text: what the model read is not Markdown to it. */
export function MessageText({ message }: { message: ChatMessage }): ReactNode {
  const reasoning = message.reasoning_content ?? message.reasoning;
  return (
    <div className="ledger-message">
      {reasoning && (
        <Fold label={text.reasoning} holds={reasoning}>
          <Text>{reasoning}</Text>
        </Fold>
      )}
      {message.content && <Text>{message.content}</Text>}
      {message.tool_calls?.map(({ id, function: call }) => (
        <div key={id}>
          <p className="ledger-call">
            <code>{call.name}</code> <IdLink id={id} />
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
