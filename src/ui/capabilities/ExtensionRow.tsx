import { Ellipsis, Stethoscope, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ExtensionView } from "../../protocol/index.ts";
import { COMPUTER } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { text as computerText } from "../computer/strings.ts";
import { localized } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { Confirm } from "../kit/Dialog.tsx";
import { Menu, MenuItem } from "../kit/Menu.tsx";
import { Problem } from "../kit/Problem.tsx";
import { shortRevision, states, text } from "./strings.ts";

export function ExtensionRow({ extension: view }: { extension: ExtensionView }): ReactNode {
  const { id: extension, version, revision, state, problem, earlier } = view;
  const { busy, failure, run } = useAction();
  const [examined, setExamined] = useState<string>();
  const [removing, setRemoving] = useState(false);
  const isComputer = extension === COMPUTER;
  const name = isComputer ? computerText.name : extension;
  const toggle = state === "disabled" ? "enable" : "disable";

  function examine(): void {
    setExamined(undefined);
    void run(() => api["extension/doctor"]({ extension }).then(() => setExamined(revision)));
  }

  function remove(): void {
    setRemoving(false);
    void run(() => api["extension/uninstall"]({ extension }));
  }

  return (
    <section className="extension" aria-label={name}>
      <header>
        <h3>{name}</h3>
        <span className="meta truncate spacer">{`${version} · ${shortRevision(revision)}`}</span>
        <output className={state === "failed" ? "meta tone-failed" : "meta"}>{states[state]}</output>
        <Button disabled={busy} onClick={() => run(() => api[`extension/${toggle}`]({ extension }))}>
          {text[toggle]}
        </Button>
        <Menu
          trigger={
            <Button variant="quiet" icon={Ellipsis} className="button-icon" aria-label={text.actionsFor(name)} />
          }
        >
          <MenuItem icon={Stethoscope} onClick={examine}>
            {text.doctor}
          </MenuItem>
          {earlier.map(({ revision, version }) => (
            <MenuItem
              key={revision}
              icon={Undo2}
              onClick={() => run(() => api["extension/rollback"]({ extension, revision }))}
            >
              {text.rollBack(version, shortRevision(revision))}
            </MenuItem>
          ))}
          <MenuItem icon={Trash2} danger onClick={() => setRemoving(true)}>
            {text.uninstall}
          </MenuItem>
        </Menu>
      </header>
      {isComputer ? <p className="meta">{computerText.about}</p> : <Offers extension={view} />}
      {problem ? (
        <p className="tone-failed">{localized({ message: problem, i18n: view.i18n })}</p>
      ) : (
        examined === revision && <p>{text.healthy}</p>
      )}
      {failure && <Problem failure={failure} />}
      {removing && (
        <Confirm
          title={text.uninstallTitle(name)}
          action={text.uninstall}
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          <p>{text.uninstallBody}</p>
          {isComputer && <p>{computerText.revoking}</p>}
        </Confirm>
      )}
    </section>
  );
}

function Offers({ extension: { target, capabilities } }: { extension: ExtensionView }): ReactNode {
  return (
    <>
      {capabilities.map(({ id, operations }) => (
        <p key={id} className="mono">{`${id}: ${operations.map((operation) => operation.id).join(", ")}`}</p>
      ))}
      <p className="meta truncate" title={target}>
        {target}
      </p>
    </>
  );
}
