import type { ReactNode } from "react";
import { useViewer } from "./place.ts";

export function IdLink({ id, tabIndex }: { id: string; tabIndex?: number }): ReactNode {
  const { follow } = useViewer();
  return (
    <Link tabIndex={tabIndex} onFollow={() => follow(id)}>
      {id}
    </Link>
  );
}

type LinkProps = { tabIndex?: number; onFollow(): void; children: string };

/** A link within the window. It is no anchor, because the window's screens have no URLs. */
export function Link({ tabIndex, onFollow, children }: LinkProps): ReactNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: an anchor needs an address
    <button type="button" role="link" className="ledger-link" tabIndex={tabIndex} onClick={onFollow}>
      {children}
    </button>
  );
}
