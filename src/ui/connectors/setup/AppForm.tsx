import { type ReactNode, useState } from "react";
import { LARK_DOMAINS } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { Field, Input } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { ActionForm } from "../ActionForm.tsx";
import { ConsoleLink } from "./ConsoleLink.tsx";
import { text } from "./strings.ts";

const SERVICES = ["feishu", "lark", "own"] as const;

type Service = (typeof SERVICES)[number];

export function AppForm({ onAdded }: { onAdded(): void }): ReactNode {
  const [service, setService] = useState<Service>("feishu");
  const [address, setAddress] = useState("");
  const [app, setApp] = useState("");
  const [secret, setSecret] = useState("");
  const domain = service === "own" ? address.trim() : service;
  const isFilled = [domain, app, secret].every((value) => value.trim());
  const add = (): Promise<void> => api["lark/add"]({ app, secret, domain }).then(onAdded);

  return (
    <ActionForm action={text.add} valid={isFilled} note={text.next} onSubmit={add}>
      <p className="lark-lead">
        {text.lead} {service !== "own" && <ConsoleLink href={`${LARK_DOMAINS[service]}/app`} />}
      </p>
      <Field label={text.service}>
        <Select<Service>
          value={service}
          options={SERVICES.map((value) => ({ value, label: text[value] }))}
          onChange={setService}
        />
      </Field>
      {service === "own" && (
        <Field label={text.address}>
          <Input value={address} placeholder="https://" onChange={({ target }) => setAddress(target.value)} />
        </Field>
      )}
      <Field label="App ID" hint={text.idHint}>
        <Input className="mono" value={app} placeholder="cli_" onChange={({ target }) => setApp(target.value)} />
      </Field>
      <Field label="App Secret" hint={text.secretHint}>
        <Input type="password" value={secret} onChange={({ target }) => setSecret(target.value)} />
      </Field>
    </ActionForm>
  );
}
