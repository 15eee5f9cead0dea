import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { type ReactNode, useEffect, useState } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { CopyButton } from "./CopyButton.tsx";
import type { Highlighted, HighlightJob } from "./highlight.worker.ts";
import "./code.css";

const MAX_HIGHLIGHTED_CHARS = 20_000;

let worker: Worker | undefined;

function highlight(job: HighlightJob): Promise<Highlighted | undefined> {
  worker ??= new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(job, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}

/** Whole lines are coloured off the main thread. What has streamed in since follows them plain, so nothing flickers. */
export function CodeBlock({ code, language = "" }: { code: string; language?: string }): ReactNode {
  const [coloured, setColoured] = useState<{ code: string; nodes: ReactNode }>();
  const wholeLines = code.slice(0, code.lastIndexOf("\n", MAX_HIGHLIGHTED_CHARS) + 1);

  useEffect(() => {
    if (!language || !wholeLines) return;
    void highlight({ code: wholeLines, language }).then((tree) => {
      if (tree) setColoured({ code: wholeLines, nodes: toJsxRuntime(tree, { Fragment, jsx, jsxs }) });
    });
  }, [wholeLines, language]);

  const start = coloured && code.startsWith(coloured.code) ? coloured : undefined;
  return (
    <div className="code-block">
      <pre>
        {start?.nodes}
        {code.slice(start?.code.length)}
      </pre>
      <CopyButton value={code.replace(/\n$/, "")} />
    </div>
  );
}
