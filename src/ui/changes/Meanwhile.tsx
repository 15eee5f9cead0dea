import type { ReactNode } from "react";
import type { PathChange, UndoReport } from "../../protocol/index.ts";
import { Group, rowOfChange } from "./Report.tsx";
import { text } from "./strings.ts";
import type { Choices } from "./undoing.ts";

type Include = Choices["include"];
type MeanwhileProps = { offered: PathChange[]; include: Include; onChoose(include: Include): void };

/** All that the person may add to an undo, from its preview with nothing added. */
export function offeredBy({ meanwhile = [], repository }: UndoReport): PathChange[] {
  const history: PathChange = { path: ".git", kind: "folder", change: "edited" };
  return repository?.kept === "meanwhile" ? [...meanwhile, history] : meanwhile;
}

/** What changed while a command ran, to be chosen singly or all at once. Choosing a folder chooses what it holds. */
export function Meanwhile({ offered, include, onChoose }: MeanwhileProps): ReactNode {
  const paths = offered.map(({ path }) => path);
  const holds = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);
  const isChosen = (path: string): boolean => include === "all" || include.some((chosen) => holds(chosen, path));

  function toggle(path: string): void {
    const chosen = paths.filter(isChosen);
    onChoose(isChosen(path) ? chosen.filter((other) => !holds(other, path) && !holds(path, other)) : [...chosen, path]);
  }

  const rows = offered.map((change) => ({
    ...rowOfChange(change),
    mark: <Tick label={change.path} isChosen={isChosen} onToggle={toggle} />,
  }));
  const isAll = paths.every(isChosen);
  return (
    <Group heading={text.meanwhile} tone="tone-needs-you" rows={rows}>
      <p>{text.meanwhileNote}</p>
      <label>
        <input type="checkbox" checked={isAll} onChange={() => onChoose(isAll ? [] : "all")} />
        {text.includeAll}
      </label>
    </Group>
  );
}

type TickProps = { label: string; isChosen(path: string): boolean; onToggle(path: string): void };

function Tick({ label, isChosen, onToggle }: TickProps): ReactNode {
  return <input type="checkbox" aria-label={label} checked={isChosen(label)} onChange={() => onToggle(label)} />;
}
