import { Dialog } from "@base-ui/react/dialog";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { COMMAND_NAMES, canRun, describeCommand, runCommand } from "../app/commands.ts";
import { showSession } from "../app/navigation.ts";
import { baseName } from "../i18n/format.ts";
import { isComposing, pressed } from "../kit/keys.ts";
import { Options } from "../kit/Options.tsx";
import { Keys } from "../kit/Tooltip.tsx";
import { getList } from "../query/hooks.ts";
import { titleOf } from "../session/actions.ts";
import { text } from "./strings.ts";
import "./palette.css";

type PaletteItem = { label: string; keys?: string; folder?: string; run(): void };

const MAX_ENTRIES = 40;

function entriesFor(query: string): PaletteItem[] {
  const commands = COMMAND_NAMES.filter((name) => name !== "palette" && canRun(name));
  const entries: PaletteItem[] = [
    ...commands.map((name) => ({ ...describeCommand(name), run: () => runCommand(name) })),
    ...getList("session/list").map((session) => ({
      label: titleOf(session),
      folder: baseName(session.workspace),
      run: () => showSession(session.id),
    })),
  ];
  const words = query.toLowerCase().split(/\s+/);
  return entries.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))).slice(0, MAX_ENTRIES);
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const listId = useId();
  const entries = entriesFor(query);
  const { label } = describeCommand("palette");

  function choose(entry: PaletteItem): void {
    onClose();
    // Runs after the dialog has restored the focus, so that the command can move it.
    requestAnimationFrame(entry.run);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) event.stopPropagation();
    const entry = entries[active];
    if (pressed(event, "Enter") && entry) choose(entry);
    else if (pressed(event, "ArrowDown")) setActive(Math.min(active + 1, entries.length - 1));
    else if (pressed(event, "ArrowUp")) setActive(Math.max(active - 1, 0));
    else return;
    event.preventDefault();
  }

  function type(typed: string): void {
    setQuery(typed);
    setActive(0);
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="scrim" />
        <Dialog.Popup className="popup palette" aria-label={label}>
          <label>
            <Search />
            <input
              role="combobox"
              aria-expanded
              aria-label={text.prompt}
              aria-controls={listId}
              aria-activedescendant={`${listId}-${active}`}
              placeholder={text.prompt}
              value={query}
              onChange={(event) => type(event.target.value)}
              onKeyDown={onKeyDown}
            />
          </label>
          <Options id={listId} label={label} className="palette-list" items={entries} active={active} onChoose={choose}>
            {(entry) => (
              <>
                <span className="truncate spacer">{entry.label}</span>
                {entry.keys ? <Keys keys={entry.keys} /> : <span className="meta">{entry.folder}</span>}
              </>
            )}
          </Options>
          {entries.length === 0 && <p className="meta">{text.nothing}</p>}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
