import type { ReactNode } from "react";
import type { GateView } from "../../protocol/index.ts";
import { CommentedDiff } from "../changes/CommentedDiff.tsx";
import { commentText } from "../changes/comment-strings.ts";
import { isWritten, sendComments, useComments } from "../changes/comments.ts";
import { ShowMore } from "../goals/ShowMore.tsx";
import { Literal } from "../kit/Literal.tsx";
import { Markdown } from "../kit/Markdown.tsx";
import { text } from "./strings.ts";

/** The changed tests that a yes adopts, and then what the agent says of its work. `detail` ends with `patch`. */
export function Review({ goal, detail, patch }: { goal: string; detail: string; patch: string }): ReactNode {
  const report = detail.slice(0, detail.length - patch.length).trim();
  const files = patch.split(/^(?=diff --git )/m).filter(Boolean);
  return (
    <>
      {patch && (
        <section className="gate-patch" aria-label={text.adopts}>
          <p className="meta">{text.adopts}</p>
          <ShowMore items={files} first={10}>
            {(file) => (
              <div key={file}>
                <code>
                  <Literal>{pathIn(file)}</Literal>
                </code>
                <CommentedDiff owner={goal} file={{ path: pathIn(file), diff: file }} />
              </div>
            )}
          </ShowMore>
        </section>
      )}
      {report && (
        <blockquote className="gate-report">
          <p className="meta">{text.onlyReported}</p>
          <Markdown>{report}</Markdown>
        </blockquote>
      )}
    </>
  );
}

type ReviewComments = { note: string; send(answer: (message: string) => Promise<boolean>): Promise<void> };

/** The unsent comments on lines, if there are any that go with this gate's "Send back". */
export function useReviewComments({ goal, kind }: GateView): ReviewComments | undefined {
  const comments = useComments(goal).filter(isWritten);
  if (kind !== "review" || comments.length === 0) return undefined;
  return { note: commentText.goWithIt(comments.length), send: (answer) => sendComments(goal, comments, answer) };
}

/** A renamed or quoted path keeps both of its names. */
function pathIn(file: string): string {
  const names = /^diff --git (.*)/.exec(file)?.[1] ?? "";
  return /^a\/(.*) b\/\1$/.exec(names)?.[1] ?? names;
}
