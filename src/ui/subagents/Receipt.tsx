import type { ReactNode } from "react";
import type { UserMessage } from "../../protocol/index.ts";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { Disclosure } from "../transcript/Disclosure.tsx";
import { setOpen } from "../transcript/reading.ts";
import { callsIn } from "../transcript/rows.ts";
import { SubagentState } from "./SubagentState.tsx";
import { text } from "./strings.ts";
import { useThread } from "./thread.ts";
import "./subagents.css";

const PREVIEW_CHARS = 400;

/** Folded, it shows the subagent's own words and the files that it changed. Open, it shows exactly what the model was given. */
export function Receipt({ feed, message, open }: { feed: Feed; message: UserMessage; open: boolean }): ReactNode {
  const subagent = useStore(feed.store, ({ live }) => live?.subagents.find(({ id }) => id === message.subagent_id));
  const [, ...paragraphs] = message.content.split("\n\n");
  const thread = useThread(feed.session, message.subagent_id ?? "", subagent?.type === "worker");
  const changes = callsIn(thread).flatMap(({ result }) => (result?.detail?.kind === "change" ? [result.detail] : []));
  const files = new Map(
    changes.map(({ path, chars }) => [path, chars === undefined ? path : text.fileOf(path, chars)]),
  );
  const preview = paragraphs.join(" ").slice(0, PREVIEW_CHARS);
  return (
    <article className="receipt" aria-label={text.receipt}>
      <Disclosure open={open} onToggle={(next) => setOpen(feed.session, [message.id], next)}>
        <span className="line-verb">{text.receipt}</span>
        <span className="truncate line-label spacer">{subagent?.task.slice(0, PREVIEW_CHARS)}</span>
        {subagent && <SubagentState subagent={subagent} />}
      </Disclosure>
      {open && <p className="receipt-whole">{message.content}</p>}
      {!open && preview && <p className="receipt-preview clamp">{preview}</p>}
      {!open && files.size > 0 && <p className="receipt-preview clamp mono">{[...files.values()].join(", ")}</p>}
      <p className="meta">{text.notInstruction}</p>
    </article>
  );
}
