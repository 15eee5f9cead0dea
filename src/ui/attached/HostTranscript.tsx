import { CirclePause } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { AttachedItem } from "../../protocol/attached.ts";
import { text as larkText } from "../connectors/strings.ts";
import { Markdown } from "../kit/Markdown.tsx";
import { Output } from "../kit/Output.tsx";
import { Problem } from "../kit/Problem.tsx";
import { StatusMark } from "../session/StatusMark.tsx";
import { Aside, Disclosure } from "../transcript/Disclosure.tsx";
import { text as rowText, verbOf } from "../transcript/strings.ts";
import { text } from "./strings.ts";
import "../transcript/rows.css";
import "../transcript/transcript.css";

const PREVIEW_CHARS = 200;

/** The host keeps the whole conversation, and this is its end. Its scroller is reversed, so the browser follows that. */
export function HostTranscript({ items }: { items: AttachedItem[] }): ReactNode {
  return (
    <section className="scroller host-transcript" aria-label={rowText.conversation}>
      <div className="column">
        {items.map((item) => (
          <Row key={item.id} item={item} />
        ))}
      </div>
    </section>
  );
}

const Row = memo(function Row({ item }: { item: AttachedItem }): ReactNode {
  const [open, setOpen] = useState(false);
  switch (item.kind) {
    case "person":
      return (
        <article className="said host-said" aria-label={rowText.you}>
          <p className="bubble">{item.text}</p>
          {item.origin !== "web" && <span className="meta">{item.origin ? larkText.fromLark : text.fromHost}</span>}
        </article>
      );
    case "answer":
      return (
        <article className="answer" aria-label={rowText.answer} aria-busy={item.open}>
          <Markdown streaming={item.open}>{item.text}</Markdown>
        </article>
      );
    case "thought":
      return (
        <Aside label={rowText.thought} preview={item.text.slice(0, PREVIEW_CHARS)} open={open} onToggle={setOpen}>
          {item.text}
        </Aside>
      );
    case "call":
      return (
        <>
          <Disclosure open={open} onToggle={setOpen}>
            <span className="line-verb">
              {item.tool === "other" ? text.tool : verbOf(item.tool === "command" ? "shell" : "edit_file")}
            </span>
            <span className="truncate line-label mono">{item.text.slice(0, PREVIEW_CHARS)}</span>
            {item.state === "running" && <StatusMark status="running" />}
            {item.state === "failed" && <span className="meta tone-failed">{rowText.failed}</span>}
          </Disclosure>
          {open && (
            <div className="call-details">
              <Output>{`${item.text}\n${item.output}`}</Output>
            </div>
          )}
        </>
      );
    case "end":
      if (item.reason === "failed") return <Problem failure={{ code: "provider", message: item.text }} />;
      return (
        <div className="turn-end turn-paused">
          <CirclePause />
          {rowText.stopped}
        </div>
      );
  }
});
