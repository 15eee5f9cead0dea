import { type ReactNode, useEffect, useState } from "react";
import type { AppView, OutputOf } from "../../../protocol/index.ts";
import { api, subscribe } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { formatTime } from "../../i18n/format.ts";
import { Button } from "../../kit/Button.tsx";
import { CopyButton } from "../../kit/CopyButton.tsx";
import { bringIntoView } from "../../kit/scroll.ts";
import { LarkProblem } from "../LarkProblem.tsx";
import { ConsoleLink } from "./ConsoleLink.tsx";
import { text } from "./strings.ts";

type Offer = OutputOf<"lark/pair">;

export function Pairing({ app: { id, paired, domain } }: { app: AppView }): ReactNode {
  const [offer, setOffer] = useState<Offer>();
  const { busy, failure, run } = useAction();
  useEffect(() => subscribe((event) => event.type === "lark_paired" && event.app === id && setOffer(undefined)), [id]);
  useEffect(() => {
    const timer = offer && setTimeout(() => setOffer(undefined), offer.expires_at - Date.now());
    return () => clearTimeout(timer);
  }, [offer]);
  const standing = paired ? "paired" : "unpaired";
  return (
    <section className="lark-box" aria-label={text.owner}>
      <header className="lark-row">
        <h4>{text.owner}</h4>
        <span className="meta spacer" role="status">
          {text[offer ? "waiting" : standing]}
        </span>
        <Button
          variant={paired || offer ? "plain" : "primary"}
          aria-busy={busy}
          onClick={() => run(() => api["lark/pair"]({ app: id }).then(setOffer))}
        >
          {paired || offer ? text.newCode : text.pair}
        </Button>
      </header>
      <LarkProblem failure={failure} />
      {offer ? (
        <Steps offer={offer} console={`${domain}/app/${id}`} />
      ) : (
        <p className="lark-lead">{paired ? text.pairedLead : text.unpairedLead}</p>
      )}
    </section>
  );
}

function Steps({ offer: { code, expires_at }, console }: { offer: Offer; console: string }): ReactNode {
  return (
    <>
      <ol className="lark-steps">
        <li>
          {text.chooseSocket} <ConsoleLink href={console} />
        </li>
        <li>
          {text.addEvents} <code>im.message.receive_v1, drive.notice.comment_add_v1, card.action.trigger</code>
        </li>
        <li>{text.sendCode(formatTime(expires_at))}</li>
      </ol>
      <div className="lark-row" ref={bringIntoView}>
        <code className="lark-code">{code}</code>
        <CopyButton value={code} />
      </div>
    </>
  );
}
