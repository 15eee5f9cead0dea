import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../kit/Button.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { LarkProblem } from "../LarkProblem.tsx";
import { AppForm } from "./AppForm.tsx";
import { AppPanel } from "./AppPanel.tsx";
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
