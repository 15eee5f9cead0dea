import type { ReactNode } from "react";
import type { Deliver, OutputOf } from "../../../protocol/index.ts";
import { localized } from "../../i18n/codes.ts";
import { Field, Input } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { Lines } from "./FormDialog.tsx";
import type { Form } from "./form.ts";
import { text } from "./strings.ts";

type TermsProps = { terms: OutputOf<"goal/terms">; form: Form<"deliver" | "setup" | "network" | "hosts"> };

const DELIVERIES: Deliver[] = ["apply", "review", "branch"];

/** The grant's rows on where the agents work, and how their work reaches the folder. */
export function PlaceTerms({ terms, form }: TermsProps): ReactNode {
  const { in_place, bypasses, parallel } = terms;
  const deliveries = DELIVERIES.map((value) => ({ value, label: text[value] }));
  return (
    <>
      <dt>{text.place}</dt>
      <dd>
        {in_place ? localized(in_place) : text.inCopies(parallel)}
        {bypasses && <p className="meta">{localized(bypasses)}</p>}
      </dd>
      {!in_place && (
        <>
          <dt>{text.delivery}</dt>
          <dd>
            <Select
              label={text.delivery}
              value={form.typed.deliver}
              options={deliveries}
              onChange={(value) => form.set("deliver", value)}
            />
          </dd>
          <dt>{text.setup}</dt>
          <dd>
            <Input className="mono" aria-label={text.setup} placeholder={text.noSetup} {...form.bind("setup")} />
          </dd>
        </>
      )}
    </>
  );
}

/** What the goal file asked for stays on offer even where it cannot be enforced, so that the refusal can say why. */
export function NetworkTerms({ terms: { grant, registries }, form }: TermsProps): ReactNode {
  const options = [
    { value: "open", label: text.networkOpen },
    ...(registries || Array.isArray(grant.network) ? [{ value: "hosts", label: text.networkHosts }] : []),
    ...(grant.sandbox || grant.network === "off" ? [{ value: "off", label: text.networkOff }] : []),
  ];
  return (
    <>
      <dt>{text.network}</dt>
      <dd>
        {options.length > 1 ? (
          <Select
            label={text.network}
            value={form.typed.network}
            options={options}
            onChange={(value) => form.set("network", value)}
          />
        ) : (
          text.networkOpen
        )}
      </dd>
    </>
  );
}

export function HostsField({ terms: { registries = [] }, form }: TermsProps): ReactNode {
  if (form.typed.network !== "hosts") return null;
  const hint = [text.hostsHint, registries.length > 0 && text.ownRegistries(registries)].filter(Boolean).join(" ");
  return (
    <Field label={text.hosts} hint={hint}>
      <Lines className="mono goal-short" placeholder="example.com" {...form.bind("hosts")} />
    </Field>
  );
}
