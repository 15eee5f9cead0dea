import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useRef, useState } from "react";
import { useCommand } from "../app/commands.ts";
import { showConversation } from "../app/navigation.ts";
import { useRecordFind } from "../app/record-find.tsx";
import { wordsOrImages } from "../attachments/strings.ts";
import { formatDateTime } from "../i18n/format.ts";
import { Empty } from "../kit/Empty.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { Rail } from "./JumpRail.tsx";
import { text } from "./strings.ts";
import "./questions.css";

/** The person's own words alone. Each leads back to its place in the conversation. */
export function QuestionsView({ session }: { session: string }): ReactNode {
  const { data: loaded } = useEngineQuery("history/questions", { session });
  const questions = loaded ?? [];
  const [found, setFound] = useState<string>();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: questions.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 60,
    overscan: 6,
    paddingStart: 16,
    paddingEnd: 16,
  });
  const items = list.getVirtualItems();

  const find = useRecordFind({ session, view: "questions" }, scroller, (hit) => jump(hit?.id, "center"));
  useCommand("find", find.open);

  function jump(id: string | undefined, align: "start" | "center"): void {
    setFound(id);
    const index = questions.findIndex((question) => question.id === id);
    if (index >= 0) list.scrollToIndex(index, { align });
  }

  return (
    <>
      <section ref={scroller} className="scroller" aria-label={text.questions} tabIndex={-1}>
        <div className="column" style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index }) => {
            const question = questions[index];
            if (!question) return null;
            return (
              <div
                key={question.id}
                ref={list.measureElement}
                className="row"
                data-index={index}
                data-found={question.id === found || undefined}
              >
                <button type="button" className="question" onClick={() => showConversation(question.id)}>
                  <span className="meta">{index + 1}</span>
                  <span className="question-text">{wordsOrImages(question.text)}</span>
                  <time className="meta">{formatDateTime(question.at)}</time>
                </button>
              </div>
            );
          })}
        </div>
        {loaded?.length === 0 && <Empty>{text.none}</Empty>}
      </section>
      <Rail questions={questions} at={questions[list.range?.startIndex ?? 0]?.id} onJump={(id) => jump(id, "start")} />
      {find.bar}
    </>
  );
}
