import type { ReactNode } from "react";
import type { OutputOf } from "../../protocol/methods.ts";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Fields, RawJson } from "./Fields.tsx";
import { text } from "./strings.ts";

export function MetaView({ about: { meta, folder } }: { about: OutputOf<"ledger/meta"> }): ReactNode {
  return (
    <div className="ledger-detail ledger-meta">
      <Fields value={meta} />
      <section>
        <h3>{text.folder}</h3>
        <p className="ledger-folder">
          <code>{folder}</code>
          <CopyButton value={folder} />
        </p>
      </section>
      <RawJson label={text.rawJson} json={JSON.stringify(meta)} />
    </div>
  );
}
