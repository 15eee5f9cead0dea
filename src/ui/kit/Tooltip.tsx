import { Tooltip as Base } from "@base-ui/react/tooltip";
import type { ReactElement, ReactNode } from "react";
import { formatKeys } from "./keys.ts";
import "./popups.css";

type TooltipProps = { label: ReactNode; keys?: string; children: ReactElement };

export function Tooltip({ label, keys, children }: TooltipProps): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={children} />
      <Base.Portal>
        <Base.Positioner side="bottom" sideOffset={6} className="positioner">
          <Base.Popup className="popup tooltip">
            {label}
            {keys && <Keys keys={keys} />}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

export function Keys({ keys }: { keys: string }): ReactNode {
  return <kbd className="keys">{formatKeys(keys)}</kbd>;
}
