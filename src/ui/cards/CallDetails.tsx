import type { ReactNode } from "react";
import type { AskedCall, Preview } from "../../protocol/index.ts";
import { SUBAGENT_ROUNDS } from "../../protocol/index.ts";
import { reasonSentence } from "../i18n/codes.ts";
import { Diff } from "../kit/Diff.tsx";
import { Literal } from "../kit/Literal.tsx";
import { text as subagentText } from "../subagents/strings.ts";
import { verbOf } from "../transcript/strings.ts";
import { Arguments } from "./Arguments.tsx";
import { ScrollBox } from "./ScrollBox.tsx";
import { readQuestions, text } from "./strings.ts";

// How a call that waits for a yes is shown, on a session's card and on a goal's gate alike.

export function questionAbout({ tool, reason, preview }: AskedCall): string {
  if (reason.code === "worker_writes") return subagentText.dispatch;
  return Object.hasOwn(readQuestions, tool) ? readQuestions[tool as keyof typeof readQuestions] : text[preview.kind];
}

export function CallPlace({ call }: { call: AskedCall }): ReactNode {
  return (
    <span className="card-place mono clamp" title={placeOf(call)}>
      <Literal>{placeOf(call)}</Literal>
    </span>
  );
}

function placeOf({ preview, tool }: AskedCall): string {
  if (preview.kind === "command") return `${preview.shell} · ${preview.folder}`;
  return preview.kind === "diff" ? `${verbOf(tool)} ${preview.path}` : verbOf(tool);
}

/** What the call would do, and why it asks. `children` follow the reasons. */
export function CallDetails({ call, children }: { call: AskedCall; children?: ReactNode }): ReactNode {
  const { preview, reason, also = [] } = call;
  return (
    <>
      <ScrollBox className="card-preview" label={text.preview}>
        {reason.code === "mcp_tool" && preview.kind === "text" ? (
          <Arguments json={preview.text} />
        ) : (
          <WholePreview preview={preview} />
        )}
      </ScrollBox>
      <ScrollBox className="card-why" label={text.why}>
        {[reason, ...also].map((each, index) => (
          <p key={index}>
            <Literal>{reasonSentence(each)}</Literal>
          </p>
        ))}
        {reason.code === "worker_writes" && <p className="meta">{subagentText.workerTerms(SUBAGENT_ROUNDS.worker)}</p>}
        {preview.kind === "command" && !preview.sandboxed && <p className="meta">{text.unsandboxed}</p>}
        {children}
      </ScrollBox>
    </>
  );
}

function WholePreview({ preview }: { preview: Preview }): ReactNode {
  if (preview.kind === "diff") return <Diff diff={preview.diff} path={preview.path} />;
  return (
    <pre>
      <Literal>{preview.kind === "command" ? preview.command : preview.text}</Literal>
    </pre>
  );
}
