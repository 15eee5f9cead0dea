import type { KeyboardEvent, ReactNode } from "react";
import type { ApprovalRequest } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Literal } from "../kit/Literal.tsx";
import { Tooltip } from "../kit/Tooltip.tsx";
import { stopTurn } from "../session/actions.ts";
import { useStore } from "../store.ts";
import { AlwaysAllow } from "./AlwaysAllow.tsx";
import { CallDetails, CallPlace, questionAbout } from "./CallDetails.tsx";
import { Card, typedIn } from "./Card.tsx";
import { text } from "./strings.ts";

const MAX_GAPS = 6;

type ApprovalCardProps = { need: string; session: string; request: ApprovalRequest };

export function ApprovalCard({ need, session, request }: ApprovalCardProps): ReactNode {
  const { preview, covers_turn: coversTurn, offer = [], gaps = [] } = request;
  const note = useStore(typedIn(need));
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

  return (
    <Card title={questionAbout(request)} detail={<CallPlace call={request} />} onKeyDown={onKeyDown}>
      <CallDetails call={request}>
        {preview.kind === "command" && preview.sandboxed && <p className="meta">{text.sandboxed}</p>}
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
      </CallDetails>
      {offer.length > 0 && <AlwaysAllow need={need} offer={offer} />}
      <div className="card-actions">
        <Input
          aria-label={text.note}
          placeholder={text.note}
          value={note}
          onChange={(event) => typedIn(need).set(event.target.value)}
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
