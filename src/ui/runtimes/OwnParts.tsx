import { type ReactNode, useState } from "react";
import {
  type AddOn,
  type FailureReport,
  type ManagedKind,
  reportOf,
  t,
  WHOSE_TOOLS,
  worded,
} from "../../protocol/index.ts";
import { api } from "../api.ts";
import { localized } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { invalidate } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";

/** What of Pi or dsh is its own: which tools, and the skills and extensions that the person may trust. */
export function OwnParts(place: { runtime: ManagedKind; workspace?: string }): ReactNode {
  const listed = useEngineQuery("runtime/add_ons", place);
  const addOns = listed.input?.runtime === place.runtime ? (listed.data ?? []) : [];
  const [refusal, setRefusal] = useState<FailureReport>();
  const failure = refusal ?? listed.failure;

  async function toggle({ path, digest, state }: AddOn): Promise<void> {
    const change = { ...place, path, digest: state === "trusted" ? undefined : digest };
    setRefusal(await api["runtime/trust"](change).then(() => undefined, reportOf));
    invalidate("runtime/add_ons");
  }

  return (
    <div className="own-parts">
      <p className="meta">{localized(worded(t(WHOSE_TOOLS[place.runtime])))}</p>
      {failure && <Problem failure={failure} />}
      {addOns.map((addOn) => {
        const action = addOn.state === "trusted" ? text.distrust : text.trust;
        return (
          <div key={addOn.path} className="add-on">
            <div>
              <p>{text[addOn.kind](addOn.names.join(", "))}</p>
              <p className="meta">{`${text[addOn.state]} · ${addOn.path}`}</p>
            </div>
            <Button aria-label={`${action} ${addOn.path}`} onClick={() => toggle(addOn)}>
              {action}
            </Button>
          </div>
        );
      })}
      {addOns.some(({ kind }) => kind === "extensions") && (
        <p className="meta">{localized(worded(t("runtime.extensions_risk")))}</p>
      )}
    </div>
  );
}
