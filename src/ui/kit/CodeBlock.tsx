import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { type ReactNode, useEffect, useState } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { CopyButton } from "./CopyButton.tsx";
import { highlight } from "./highlight.ts";
import "./code.css";

const MAX_HIGHLIGHTED_CHARS = 20_000;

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
