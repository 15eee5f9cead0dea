import { Menu as Base } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Keys } from "./Tooltip.tsx";
import "./popups.css";

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4} className="positioner">
          <Base.Popup className="popup menu">{children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

type MenuItemProps = { icon?: LucideIcon; keys?: string; danger?: boolean; onClick(): void; children: ReactNode };

export function MenuItem({ icon: Icon, keys, danger, onClick, children }: MenuItemProps): ReactNode {
  return (
    <Base.Item className={danger ? "menu-item tone-failed" : "menu-item"} onClick={onClick}>
      {Icon && <Icon />}
      <span className="spacer">{children}</span>
      {keys && <Keys keys={keys} />}
    </Base.Item>
  );
}
