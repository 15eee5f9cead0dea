import { RefreshCw, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AppView, MaterialView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { formatDateTime } from "../i18n/format.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Field, Input } from "../kit/Field.tsx";
import { invalidate } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { ActionForm } from "./ActionForm.tsx";
import { useAppChoice } from "./AppChoice.tsx";
import { LarkProblem } from "./LarkProblem.tsx";
import { text } from "./strings.ts";

/** Lark is asked for newer revisions only on request, since calls count against a quota. */
export function Documents({ goal, apps }: { goal: string; apps: AppView[] }): ReactNode {
  const { data: materials = [], failure: loadFailure } = useEngineQuery("material/list", { goal });
  const { busy, failure = loadFailure, run } = useAction();
  const { app, field } = useAppChoice(apps);
  const [link, setLink] = useState("");

  function refetch(): void {
    invalidate("material/list", { goal });
    invalidate("material/detail", { goal });
  }

  const change = (work: Promise<unknown>): Promise<void> => run(() => work.finally(refetch));

  async function add(): Promise<void> {
    await api["material/accept"]({ goal, app: app?.id, document: link });
    setLink("");
    refetch();
  }

  return (
    <>
      <p className="lark-lead">{text.documentsLead}</p>
      {materials.length > 0 && (
        <section aria-label={text.accepted}>
          <header className="lark-row">
            <h3 className="spacer">{text.accepted}</h3>
            <Button
              variant="quiet"
              icon={RefreshCw}
              aria-busy={busy}
              onClick={() => change(api["material/list"]({ goal, check: true }))}
            >
              {text.checkRevisions}
            </Button>
          </header>
          <ul className="lark-list">
            {materials.map((material) => (
              <Document key={material.id} material={material} onChange={change} />
            ))}
          </ul>
        </section>
      )}
      <LarkProblem failure={failure} />
      <ActionForm action={text.addDocument} valid={link.trim() !== ""} onSubmit={add}>
        {field}
        <Field label={text.documentLink} hint={text.shareFirst}>
          <Input value={link} onChange={({ target }) => setLink(target.value)} />
        </Field>
      </ActionForm>
    </>
  );
}

function Document({
  material,
  onChange,
}: {
  material: MaterialView;
  onChange(work: Promise<unknown>): void;
}): ReactNode {
  const { id, goal, revision, freshness, checked_at } = material;
  const { data: detail } = useEngineQuery("material/detail", { goal, material: id });
  if (!detail) return null;
  const { app, document, title } = detail;
  return (
    <li className="lark-row">
      <div className="spacer">
        <p>{title}</p>
        <p className="meta">{text.revision(revision, formatDateTime(checked_at))}</p>
      </div>
      <span className={freshness === "outdated" ? "meta tone-needs-you" : "meta"}>{text[freshness]}</span>
      {freshness === "outdated" && (
        <Button aria-description={title} onClick={() => onChange(api["material/accept"]({ goal, app, document }))}>
          {text.acceptLatest}
        </Button>
      )}
      <IconButton
        icon={X}
        label={text.remove(title)}
        onClick={() => onChange(api["material/remove"]({ goal, material: id }))}
      />
    </li>
  );
}
