import { ArrowUp, Folder } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type FailureReport, reportOf } from "../../protocol/index.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Problem } from "../kit/Problem.tsx";
import { invalidate } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";
import type { FolderRequest } from "./choose-folder.ts";
import { text } from "./strings.ts";
import "./folders.css";

export function FolderDialog({ take, cancel }: FolderRequest): ReactNode {
  const [folder, setFolder] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const { data, failure: browseFailure } = useEngineQuery("workspace/browse", { path: folder });
  // A folder that cannot be read leaves the last one on show.
  const [listing, setListing] = useState(data);
  if (data && data !== listing) setListing(data);
  const [addFailure, setAddFailure] = useState<FailureReport>();
  const failure = addFailure ?? browseFailure;
  const path = typed ?? listing?.path ?? "";

  function browse(next?: string): void {
    setTyped(undefined);
    setAddFailure(undefined);
    if (next === folder) invalidate("workspace/browse");
    setFolder(next);
  }

  function open(): void {
    take(path).catch((error) => setAddFailure(reportOf(error)));
  }

  const actions = (
    <>
      {listing?.roots.map((root) => (
        <Button key={root} variant="quiet" size="large" onClick={() => browse(root)}>
          {root}
        </Button>
      ))}
      <span className="spacer" />
      <Button variant="primary" size="large" disabled={!path} onClick={open}>
        {text.open}
      </Button>
    </>
  );

  return (
    <Dialog title={text.title} size="medium" actions={actions} onClose={cancel}>
      <div className="folder-path">
        <Input
          className="mono"
          aria-label={text.path}
          value={path}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => pressed(event, "Enter") && open()}
        />
        <IconButton
          icon={ArrowUp}
          size="large"
          label={text.up}
          disabled={!listing?.parent}
          onClick={() => browse(listing?.parent)}
        />
      </div>
      <div className="folder-list">
        {failure && <Problem failure={failure} />}
        {listing?.folders.map((folder) => (
          <button key={folder.path} type="button" className="list-row" onClick={() => browse(folder.path)}>
            <Folder />
            <span className="truncate">{folder.name}</span>
          </button>
        ))}
        {listing?.folders.length === 0 && <p className="meta">{text.none}</p>}
      </div>
    </Dialog>
  );
}
