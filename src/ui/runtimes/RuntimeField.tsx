import { ChevronRight, Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ManagedKind, RuntimeKind, RuntimeView } from "../../protocol/index.ts";
import { type FailureReport, isAcp, reportOf } from "../../protocol/index.ts";
import { api, subscribe } from "../api.ts";
import { runtimeName } from "../goals/state-strings.ts";
import { localized } from "../i18n/codes.ts";
import { formatPercent } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { invalidate } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { createStore, perKey, useStore } from "../store.ts";
import { AcpNote } from "./AcpNote.tsx";
import { Choice } from "./Choice.tsx";
import { OwnParts } from "./OwnParts.tsx";
import { text } from "./strings.ts";

/** Each runtime's installation, which goes on after its dialog closes. `done` is a fraction, set only while it runs. */
const installOf = perKey(() => createStore<{ done?: number; failure?: FailureReport }>({}));

async function install(runtime: ManagedKind): Promise<void> {
  const state = installOf(runtime);
  state.set({ done: 0 });
  const unsubscribe = subscribe((event) => {
    if (event.type === "install_progress" && event.runtime === runtime)
      state.set({ done: event.fetched / event.total });
  });
  const failure = await api["runtime/install"]({ runtime }).then(() => undefined, reportOf);
  unsubscribe();
  state.set({ failure });
  invalidate("runtime/list");
}

type FieldProps = { value: RuntimeKind; workspace?: string; onChange(kind: RuntimeKind): void };

/** Only a runtime that is ready can be chosen. The others say what they lack. */
export function RuntimeField({ value, workspace, onChange }: FieldProps): ReactNode {
  const { data: known = [], failure } = useEngineQuery("runtime/list", {});
  const absent = known.filter(({ kind, ready }) => isAcp(kind) && !ready && kind !== value);
  const row = (view: RuntimeView): ReactNode => (
    <Runtime key={view.kind} view={view} chosen={view.kind === value} onChoose={() => onChange(view.kind)} />
  );
  return (
    <fieldset className="field">
      <legend className="field-label">{text.runtime}</legend>
      {failure && <Problem failure={failure} />}
      <div className="choices">{known.filter((view) => !absent.includes(view)).map(row)}</div>
      {isAcp(value) && <AcpNote kind={value} />}
      {value !== "builtin" && !isAcp(value) && <OwnParts runtime={value} workspace={workspace || undefined} />}
      {absent.length > 0 && (
        <details>
          <summary>
            <ChevronRight />
            {text.otherAgents}
          </summary>
          <div className="choices">{absent.map(row)}</div>
        </details>
      )}
    </fieldset>
  );
}

function Runtime({ view, ...choice }: { view: RuntimeView; chosen: boolean; onChoose(): void }): ReactNode {
  const { kind } = view;
  const { failure } = useStore(installOf(kind));
  const state = view.ready ? (view.version ? text.version(view.version) : text.found) : localized(view);
  const detail = view.untested ? text.untested(state) : state;
  return (
    <>
      <Choice group="runtime" title={runtimeName(kind)} detail={detail} disabled={!view.ready} {...choice}>
        {!view.ready && kind !== "builtin" && !isAcp(kind) && <Install kind={kind} />}
      </Choice>
      {failure && <Problem failure={failure} />}
    </>
  );
}

function Install({ kind }: { kind: ManagedKind }): ReactNode {
  const { done } = useStore(installOf(kind));
  if (done === undefined) {
    return (
      <Button icon={Download} aria-label={text.installNamed(runtimeName(kind))} onClick={() => install(kind)}>
        {text.install}
      </Button>
    );
  }
  return (
    <span className="meta install-progress">
      <progress aria-label={text.installing} value={done} />
      {formatPercent(done)}
    </span>
  );
}
