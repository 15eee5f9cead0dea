import { Fragment, type ReactNode, useState } from "react";
import type { Deliver, OutputOf, Rule } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { text as attachedText } from "../../attached/strings.ts";
import { localized } from "../../i18n/codes.ts";
import { Dialog } from "../../kit/Dialog.tsx";
import { Field } from "../../kit/Field.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { RuleTexts } from "../../permissions/RuleText.tsx";
import { text as permissionText } from "../../permissions/strings.ts";
import { useEngineQuery, useList } from "../../query/hooks.ts";
import { text as goalText } from "../strings.ts";
import { ChecksBefore } from "./ChecksBefore.tsx";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { itemsOf, useForm } from "./form.ts";
import { text } from "./strings.ts";
import { saveTests, TestsField } from "./TestsDialog.tsx";
import { HostsField, NetworkTerms, PlaceTerms } from "./WorkTerms.tsx";

type GrantProps = { goal: string; onClose(): void };

/** What the agents may do while nobody watches. Giving it for the first time starts the goal. */
export function GrantDialog(props: GrantProps): ReactNode {
  const { data: terms, failure } = useEngineQuery("goal/terms", { goal: props.goal });
  if (!failure) return terms && <GrantForm {...props} terms={terms} />;
  return (
    <Dialog title={goalText.grant} onClose={props.onClose}>
      <Problem failure={failure} />
    </Dialog>
  );
}

function GrantForm({ goal, terms, onClose }: GrantProps & { terms: OutputOf<"goal/terms"> }): ReactNode {
  const { workspace, grant, given } = terms;
  const summary = useList("goal/list", (all) => all.find(({ id }) => id === goal));
  const [protect, setProtect] = useState(terms.protect.join("\n"));
  const [tests, setTests] = useState(terms.tests.join("\n"));
  const hasAttached = useList("attach/list", (all) => all.some((view) => view.goal === goal));
  const [scopes, setScopes] = useState(
    Object.entries(grant.write_scopes).map(([agent, paths]) => ({ agent, typed: paths.join("\n") })),
  );

  const form = useForm({
    deliver: terms.deliver,
    setup: terms.setup ?? "",
    network: Array.isArray(grant.network) ? "hosts" : grant.network,
    hosts: Array.isArray(grant.network) ? grant.network.join("\n") : "",
  });

  function type(agent: string, typed: string): void {
    setScopes(scopes.map((scope) => (scope.agent === agent ? { agent, typed } : scope)));
  }

  async function give(): Promise<void> {
    const write_scopes = Object.fromEntries(scopes.map(({ agent, typed }) => [agent, itemsOf(typed)]));
    const isNew = protect !== terms.protect.join("\n");
    const { deliver, setup, network, hosts } = form.typed;
    await saveTests(goal, terms.tests, tests);
    await api["goal/grant"]({
      goal,
      write_scopes,
      network: network === "hosts" ? itemsOf(hosts) : (network as "open" | "off"),
      ...(!terms.in_place && { deliver: deliver as Deliver, setup: setup.trim() || null }),
      protect: isNew ? itemsOf(protect) : undefined,
    });
    if (!given) await api["goal/start"]({ goal, review_plan: true });
  }

  const valid = scopes.every(({ typed }) => typed.trim());
  return (
    <FormDialog
      title={goalText.grant}
      action={given ? text.save : text.grantAndStart}
      valid={valid}
      onSubmit={give}
      onClose={onClose}
    >
      <p>{text.grantWhy}</p>
      <ChecksBefore goal={goal} />
      <dl className="goal-terms">
        <dt>{text.folder}</dt>
        <dd className="mono">{workspace}</dd>
        <PlaceTerms terms={terms} form={form} />
        <SavedRules saved={terms.rules} />
        <dt>{text.sandbox}</dt>
        <dd className={grant.sandbox ? "" : "tone-needs-you"}>{grant.sandbox ? text.sandboxed : text.unsandboxed}</dd>
        <NetworkTerms terms={terms} form={form} />
        {terms.missing.length > 0 && (
          <>
            <dt>{text.missing}</dt>
            <dd className="mono tone-needs-you">{terms.missing.join(", ")}</dd>
          </>
        )}
        {terms.writes.length > 0 && (
          <>
            <dt>{text.writes}</dt>
            <dd className="mono tone-needs-you">{terms.writes.join(", ")}</dd>
          </>
        )}
        <dt>{text.budget}</dt>
        <dd>{summary && text.budgetOf(summary.budget)}</dd>
      </dl>
      <HostsField terms={terms} form={form} />
      {terms.unaudited.map((note) => (
        <p key={note.message} className="tone-needs-you">
          {localized(note)}
        </p>
      ))}
      {hasAttached && <p className="tone-needs-you">{attachedText.grantNote}</p>}
      {scopes.map(({ agent, typed }, index) => (
        <Field
          key={agent}
          label={scopes.length > 1 ? text.scopeOf(agent) : text.scope}
          hint={index === scopes.length - 1 && text.scopeHint}
        >
          <Lines className="mono goal-short" value={typed} onChange={(event) => type(agent, event.target.value)} />
        </Field>
      ))}
      <TestsField scripts={terms.scripts} value={tests} onChange={(event) => setTests(event.target.value)} />
      <Field label={text.protect} hint={text.protectHint}>
        <Lines className="mono goal-short" value={protect} onChange={(event) => setProtect(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

/** The workspace's rules and added folders hold for its goals too. */
function SavedRules({ saved }: { saved: Rule[] }): ReactNode {
  const groups = [
    { label: permissionText.folders, rules: saved.filter(({ kind }) => kind === "folder") },
    { label: permissionText.rules, rules: saved.filter(({ kind }) => kind === "command") },
  ];
  return groups
    .filter(({ rules }) => rules.length > 0)
    .map(({ label, rules }) => (
      <Fragment key={label}>
        <dt>{label}</dt>
        <dd>
          <RuleTexts rules={rules} />
        </dd>
      </Fragment>
    ));
}
