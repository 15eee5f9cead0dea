import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useCommand } from "../app/commands.ts";
import { showConversation } from "../app/navigation.ts";
import { type Hit, useRecordFind } from "../app/record-find.tsx";
import { wordsOrImages } from "../attachments/strings.ts";
import { formatDateTime } from "../i18n/format.ts";
import { Empty } from "../kit/Empty.tsx";
import { offsetOfFound } from "../kit/found.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { Rail } from "./JumpRail.tsx";
import { text } from "./strings.ts";
import "./questions.css";

/** The person's own words alone. Each leads back to its place in the conversation. */
export function QuestionsView({ session }: { session: string }): ReactNode {
  const { data: loaded } = useEngineQuery("history/questions", { session });
  const questions = loaded ?? [];
  const [found, setFound] = useState<Pick<Hit, "id"> & Partial<Hit>>();
  // The list has only the start of each question, and a hit can lie beyond it.
  const { data: whole } = useEngineQuery("ledger/record", found?.query ? { session, id: found.id } : undefined);
  const unfolded = whole && "content" in whole.record ? whole.record : undefined;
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

  const find = useRecordFind({ session, view: "questions" }, scroller, (hit) => jump(hit, "center"));
  useCommand("find", find.open);
  useCommand("all_messages", () => showConversation());

  function jump(to: typeof found, align: "start" | "center"): void {
    setFound(to);
    const index = questions.findIndex((question) => question.id === to?.id);
    if (index >= 0) list.scrollToIndex(index, { align });
  }

  useEffect(() => {
    const { query, nth = 0 } = found ?? {};
    if (!query || unfolded?.id !== found?.id) return;
    // The row is measured in the next frame.
    const frame = requestAnimationFrame(() => {
      const offset = scroller.current ? offsetOfFound(scroller.current, query, nth) : undefined;
      if (offset !== undefined) list.scrollToOffset(offset);
    });
    return () => cancelAnimationFrame(frame);
  }, [list, found, unfolded]);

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
                data-found={question.id === found?.id || undefined}
              >
                <button type="button" className="question" onClick={() => showConversation(question.id)}>
                  <span className="meta">{index + 1}</span>
                  <span className="question-text">
                    {wordsOrImages(question.id === unfolded?.id ? unfolded.content : question.text)}
                  </span>
                  <time className="meta">{formatDateTime(question.at)}</time>
                </button>
              </div>
            );
          })}
        </div>
        {loaded?.length === 0 && <Empty>{text.none}</Empty>}
      </section>
      <Rail
        questions={questions}
        at={questions[list.range?.startIndex ?? 0]?.id}
        onJump={(id) => jump({ id }, "start")}
      />
      {find.bar}
    </>
  );
}
