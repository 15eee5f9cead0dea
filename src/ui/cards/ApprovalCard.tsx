import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { ApprovalRequest, Preview } from "../../protocol/events.ts";
import { SUBAGENT_ROUNDS } from "../../protocol/subagents.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { reasonSentence } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { Diff } from "../kit/Diff.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Literal } from "../kit/Literal.tsx";
import { Tooltip } from "../kit/Tooltip.tsx";
import { stopTurn } from "../session/actions.ts";
import { text as subagentText } from "../subagents/strings.ts";
import { verbOf } from "../transcript/strings.ts";
import { AlwaysAllow } from "./AlwaysAllow.tsx";
import { Card } from "./Card.tsx";
import { text } from "./strings.ts";

const MAX_GAPS = 6;

type ApprovalCardProps = { need: string; session: string; request: ApprovalRequest };

export function ApprovalCard({ need, session, request }: ApprovalCardProps): ReactNode {
  const { preview, reason, covers_turn: coversTurn, also = [], offer = [], gaps = [] } = request;
  const [note, setNote] = useState("");
  const isWorker = reason.code === "worker_writes";
  const allowLabel = coversTurn ? text.allowTurn : text.allowOnce;

  function allow(): void {
    void attempt(api["need/approve"]({ need, allow: true }));
  }

  function deny(): void {
    void attempt(api["need/approve"]({ need, allow: false, note: note.trim() || undefined }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    // The text field holds the reason for a denial, so keys there never approve.
    if (event.target instanceof HTMLInputElement) {
      if (pressed(event, "Enter")) deny();
    } else if (pressed(event, "Mod+Enter")) {
      event.preventDefault();
      allow();
    }
  }

  const place = (
    <span className="card-place mono">
      <Literal>{placeOf(request)}</Literal>
    </span>
  );
  return (
    <Card title={isWorker ? subagentText.dispatch : text[preview.kind]} detail={place} onKeyDown={onKeyDown}>
      <PreviewBox preview={preview} />
      <div className="card-why">
        {[reason, ...also].map((each, index) => (
          <p key={index}>
            <Literal>{reasonSentence(each)}</Literal>
          </p>
        ))}
        {isWorker && <p className="meta">{subagentText.workerTerms(SUBAGENT_ROUNDS.worker)}</p>}
        {preview.kind === "command" && <p className="meta">{preview.sandboxed ? text.sandboxed : text.unsandboxed}</p>}
        <p className="meta">{coverageOf(request)}</p>
        {gaps.length > 0 && (
          <p className="meta">
            <Literal>
              {text.gaps(
                gaps.slice(0, MAX_GAPS).map(({ path }) => path),
                gaps.length - MAX_GAPS,
              )}
            </Literal>
          </p>
        )}
      </div>
      {offer.length > 0 && <AlwaysAllow need={need} offer={offer} />}
      <div className="card-actions">
        <Input
          aria-label={text.note}
          placeholder={text.note}
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Button size="large" onClick={deny}>
          {text.deny}
        </Button>
        <Button size="large" onClick={() => stopTurn(session)}>
          {text.stop}
        </Button>
        <Tooltip label={allowLabel} keys="Mod+Enter">
          <Button size="large" variant="primary" onClick={allow}>
            {allowLabel}
          </Button>
        </Tooltip>
      </div>
    </Card>
  );
}

/** What a yes covers. A reason that cannot be taken back says so itself. */
function coverageOf({ covers_turn, only_reads, reason, also = [] }: ApprovalRequest): string {
  if (covers_turn) return text.coversTurn;
  if (only_reads) return text.coversReading;
  const leaves = [reason, ...also].some(({ code }) => code === "outside_workspace" || code === "leaves_sandbox");
  return leaves ? text.coversCallOutside : text.coversCall;
}

function placeOf({ preview, tool }: ApprovalRequest): string {
  if (preview.kind === "command") return `${preview.shell} · ${preview.folder}`;
  return preview.kind === "diff" ? `${verbOf(tool)} ${preview.path}` : verbOf(tool);
}

/** Some systems hide scroll bars, so the box says in words when there is more below. */
function PreviewBox({ preview }: { preview: Preview }): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [moreBelow, setMoreBelow] = useState(false);

  function measure(): void {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    setMoreBelow(scrollHeight - scrollTop - clientHeight > 8);
  }

  useEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div className="card-preview">
      <section ref={box} aria-label={text.preview} onScroll={measure}>
        <WholePreview preview={preview} />
      </section>
      {moreBelow && <p className="meta tone-needs-you">{text.moreBelow}</p>}
    </div>
  );
}

function WholePreview({ preview }: { preview: Preview }): ReactNode {
  if (preview.kind === "diff") return <Diff diff={preview.diff} />;
  return (
    <pre>
      <Literal>{preview.kind === "command" ? preview.command : preview.text}</Literal>
    </pre>
  );
}
