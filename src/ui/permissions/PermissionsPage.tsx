import { FolderPlus, X } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { type Rule, ruleText } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { preferences } from "../app/preferences.ts";
import { chooseFolderFor } from "../folders/choose-folder.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Field, Input } from "../kit/Field.tsx";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { invalidate } from "../query/cache.ts";
import { getList, useEngineQuery, useList } from "../query/hooks.ts";
import { RuleText } from "./RuleText.tsx";
import { text } from "./strings.ts";
import "./permissions.css";

export function PermissionsPage(): ReactNode {
  const paths = useList("workspace/list").map(({ path }) => path);
  const [chosen, setChosen] = useState(
    () => getList("session/list").find(({ id }) => id === preferences.get().session)?.workspace,
  );
  const workspace = paths.find((path) => path === chosen) ?? paths[0];
  if (!workspace) return <Empty>{text.noWorkspace}</Empty>;
  return (
    <>
      <Field label={text.workspace} hint={text.atOnce}>
        <Select value={workspace} options={paths.map((path) => ({ value: path, label: path }))} onChange={setChosen} />
      </Field>
      <WorkspaceRules key={workspace} workspace={workspace} />
    </>
  );
}

function WorkspaceRules({ workspace }: { workspace: string }): ReactNode {
  const { data: rules = [], failure } = useEngineQuery("policy/rules", { workspace });
  const [typed, setTyped] = useState("");
  const action = useAction();
  const problem = action.failure ?? failure;

  function edit(work: () => Promise<unknown>): void {
    void action.run(work).then(() => invalidate("policy/rules"));
  }

  function addRule(event: FormEvent): void {
    event.preventDefault();
    edit(() => api["policy/allow"]({ workspace, text: typed }).then(() => setTyped("")));
  }

  function addFolder(): void {
    edit(() => chooseFolderFor((path) => api["policy/allow"]({ workspace, text: path, kind: "folder" })));
  }

  const listOf = (kind: Rule["kind"]): ReactNode => (
    <ul>
      {rules
        .filter((rule) => rule.kind === kind)
        .map((rule) => (
          <li key={ruleText(rule)}>
            <RuleText rule={rule} />
            <IconButton
              icon={X}
              label={text.remove(ruleText(rule))}
              onClick={() => edit(() => api["policy/forget"]({ workspace, rule }))}
            />
          </li>
        ))}
    </ul>
  );

  return (
    <>
      <section className="rule-section" aria-label={text.rules}>
        <strong>{text.rules}</strong>
        <p className="meta">{text.rulesHint}</p>
        {listOf("command")}
        <form onSubmit={addRule}>
          <Input
            aria-label={text.newRule}
            placeholder={text.newRule}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Button type="submit" size="large" disabled={!typed.trim()}>
            {text.addRule}
          </Button>
        </form>
      </section>
      {problem && <Problem failure={problem} />}
      <section className="rule-section" aria-label={text.folders}>
        <strong>{text.folders}</strong>
        <p className="meta">{text.foldersHint}</p>
        {listOf("folder")}
        <Button size="large" icon={FolderPlus} onClick={addFolder}>
          {text.addFolder}
        </Button>
      </section>
    </>
  );
}
