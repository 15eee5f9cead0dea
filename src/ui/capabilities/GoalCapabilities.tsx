import { AppWindow, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { BindingView } from "../../protocol/index.ts";
import { COMPUTER } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { AllowDialog } from "../computer/AllowDialog.tsx";
import { text as computerText } from "../computer/strings.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { BindDialog } from "./BindDialog.tsx";
import { Receipts } from "./Receipts.tsx";
import { shortRevision, states, text } from "./strings.ts";
import "./capabilities.css";

/** What a goal may do outside, and what it did. With no extension enabled, a goal that never had one shows nothing. */
export function GoalCapabilities({ goal }: { goal: string }): ReactNode {
  const { data: extensions = [] } = useEngineQuery("extension/list", {});
  const { data: bindings = [] } = useEngineQuery("capability/bindings", { goal });
  const { data: receipts = [] } = useEngineQuery("capability/receipts", { goal });
  const [asking, setAsking] = useState<"bind" | "allow">();
  const ready = extensions.filter(({ state }) => state === "ready");
  const providers = ready.filter(({ id }) => id !== COMPUTER);
  const close = (): void => setAsking(undefined);

  return (
    <>
      {ready.length + bindings.length > 0 && (
        <section className="goal-section" aria-label={text.capabilities}>
          <header>
            <h2 className="spacer">{text.capabilities}</h2>
            {providers.length < ready.length && (
              <Button variant="quiet" icon={AppWindow} onClick={() => setAsking("allow")}>
                {computerText.name}
              </Button>
            )}
            {providers.length > 0 && (
              <Button variant="quiet" icon={Plus} onClick={() => setAsking("bind")}>
                {text.add}
              </Button>
            )}
          </header>
          {bindings.length === 0 && <p className="meta">{text.none}</p>}
          {bindings.map((binding) => (
            <BindingRow key={binding.capability} goal={goal} binding={binding} />
          ))}
        </section>
      )}
      {receipts.length > 0 && <Receipts receipts={receipts} />}
      {asking === "bind" && <BindDialog goal={goal} extensions={providers} bindings={bindings} onClose={close} />}
      {asking === "allow" && <AllowDialog goal={goal} onClose={close} />}
    </>
  );
}

function BindingRow({ goal, binding }: { goal: string; binding: BindingView }): ReactNode {
  const { capability, operations, extension, revision, state, target } = binding;
  const scope = target ? `${target.application} · ${target.window}` : operations.join(", ");
  return (
    <div className="binding">
      <span>{capability}</span>
      <span className="truncate spacer meta" title={`${scope}\n${extension} · ${shortRevision(revision)}`}>
        {scope}
      </span>
      <span className={state === "ready" ? "meta" : "meta tone-needs-you"}>{states[state]}</span>
      <IconButton
        icon={X}
        label={text.unbind(capability)}
        onClick={() => attempt(api["capability/unbind"]({ goal, capability }))}
      />
    </div>
  );
}
