import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { FileTarget } from "../../app/navigation.ts";
import { CodeBlock } from "../../kit/CodeBlock.tsx";
import { text } from "../strings.ts";
import { chunksOf, Footer, Scroller, WhenNear } from "./parts.tsx";

const CHUNK_LINES = 200;
const LINE_PIXELS = 20;

type CodeViewProps = { text: string; isStart?: boolean; name: string; target: FileTarget };

export function CodeView({ text: code, isStart, name, target }: CodeViewProps): ReactNode {
  const mark = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => code.replace(/\n$/, "").split("\n"), [code]);
  const language = name.split(".").at(-1)?.toLowerCase();
  const line = target.line && Math.min(target.line, lines.length);
  useEffect(() => {
    if (target.line) mark.current?.scrollIntoView({ block: "center", inline: "start" });
  }, [target]);

  return (
    <>
      <Scroller>
        {language === "txt" && !line ? (
          <p className="preview-prose markdown markdown-plain">{code}</p>
        ) : (
          <div className="preview-code">
            {line && <div ref={mark} className="preview-line" style={{ top: (line - 1) * LINE_PIXELS }} />}
            {chunksOf(lines, CHUNK_LINES).map((chunk, index) => (
              <WhenNear key={index} height={chunk.length * LINE_PIXELS} now={index === 0}>
                <div className="preview-chunk">
                  <pre aria-hidden>{chunk.map((_, at) => index * CHUNK_LINES + at + 1).join("\n")}</pre>
                  <CodeBlock code={`${chunk.join("\n")}\n`} language={language} />
                </div>
              </WhenNear>
            ))}
          </div>
        )}
      </Scroller>
      {isStart && <Footer>{text.onlyStart}</Footer>}
    </>
  );
}
