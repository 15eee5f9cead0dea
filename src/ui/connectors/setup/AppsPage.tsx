import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AppView } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { Confirm } from "../../kit/Dialog.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { Rejections } from "../connection/Health.tsx";
import { LarkProblem } from "../LarkProblem.tsx";
import { AppForm } from "./AppForm.tsx";
import { Pairing } from "./Pairing.tsx";
import { Scopes } from "./Scopes.tsx";
import { text } from "./strings.ts";
import "../connectors.css";

export function AppsPage(): ReactNode {
  const { data: apps, failure } = useEngineQuery("lark/apps", {});
  const [isAdding, setAdding] = useState(false);
  if (!apps) return <LarkProblem failure={failure} />;
  return (
    <>
      {apps.map((app) => (
        <AppPanel key={app.id} app={app} />
      ))}
      {isAdding || apps.length === 0 ? (
        <AppForm onAdded={() => setAdding(false)} />
      ) : (
        <div>
          <Button variant="quiet" icon={Plus} onClick={() => setAdding(true)}>
            {text.addAnother}
          </Button>
        </div>
      )}
    </>
  );
}

function AppPanel({ app }: { app: AppView }): ReactNode {
  const { failure = app.problem, run } = useAction();
  const [isRemoving, setRemoving] = useState(false);

  function remove(): void {
    setRemoving(false);
    void run(() => api["lark/remove"]({ app: app.id }));
  }

  return (
    <section className="lark-stack" aria-label={app.name}>
      <header className="lark-row">
        <h3>{app.name}</h3>
        <code className="meta spacer">{app.id}</code>
        <Button variant="quiet" onClick={() => setRemoving(true)}>
          {text.remove}
        </Button>
      </header>
      <LarkProblem failure={failure} />
      <Scopes app={app} />
      <Pairing app={app} />
      <Rejections rejected={app.rejected} />
      {isRemoving && (
        <Confirm title={text.removeTitle} action={text.remove} onConfirm={remove} onClose={() => setRemoving(false)}>
          {text.removeWarning}
        </Confirm>
      )}
    </section>
  );
}
