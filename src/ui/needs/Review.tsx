import type { ReactNode } from "react";
import { ShowMore } from "../goals/ShowMore.tsx";
import { Diff } from "../kit/Diff.tsx";
import { Literal } from "../kit/Literal.tsx";
import { Markdown } from "../kit/Markdown.tsx";
import { text } from "./strings.ts";

/** The changed tests that a yes adopts, and then what the agent says of its work. `detail` ends with `patch`. */
export function Review({ detail, patch }: { detail: string; patch: string }): ReactNode {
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
                <Diff diff={file} />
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

/** A renamed or quoted path keeps both of its names. */
function pathIn(file: string): string {
  const names = /^diff --git (.*)/.exec(file)?.[1] ?? "";
  return /^a\/(.*) b\/\1$/.exec(names)?.[1] ?? names;
}
