import { type ReactNode, type SubmitEvent, useState } from "react";
import { COMPUTER } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { text as computerText } from "../computer/strings.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Input } from "../kit/Field.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { ExtensionRow } from "./ExtensionRow.tsx";
import { text } from "./strings.ts";
import "./capabilities.css";

export function ExtensionsPage(): ReactNode {
  const { data: extensions, failure: loadFailure } = useEngineQuery("extension/list", {});
  const { busy, failure = loadFailure, run } = useAction();
  const [source, setSource] = useState("");

  function install(event: SubmitEvent): void {
    event.preventDefault();
    void run(() => api["extension/install"]({ source }).then(() => setSource("")));
  }

  return (
    <>
      <p className="extension-about">{text.about}</p>
      {extensions?.map((extension) => (
        <ExtensionRow key={extension.id} extension={extension} />
      ))}
      {extensions?.every(({ id }) => id !== COMPUTER) && (
        <section className="extension" aria-label={computerText.name}>
          <header>
            <h3 className="spacer">{computerText.name}</h3>
            <Button
              aria-label={text.installComputer}
              disabled={busy}
              onClick={() => run(() => api["extension/install"]({ source: COMPUTER }))}
            >
              {text.install}
            </Button>
          </header>
          <p className="meta">{computerText.about}</p>
        </section>
      )}
      <form className="extension-source" onSubmit={install}>
        <Field label={text.source} hint={text.sourceHint}>
          <Input value={source} onChange={(event) => setSource(event.target.value)} />
        </Field>
        <Button type="submit" size="large" disabled={busy || !source.trim()}>
          {text.install}
        </Button>
      </form>
      {failure && <Problem failure={failure} />}
    </>
  );
}
