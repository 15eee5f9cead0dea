import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button.tsx";
import { isSecondClick } from "./keys.ts";
import { text } from "./strings.ts";
import "./popups.css";

type DialogProps = {
  title: string;
  /** `large` has a fixed height and no padding, for a dialog with its own layout. `full` nearly fills the window. */
  size?: "small" | "medium" | "large" | "full";
  /** The buttons at the foot. */
  actions?: ReactNode;
  onClose(): void;
  children: ReactNode;
};

/** Open for as long as it is rendered. */
export function Dialog({ title, size = "small", actions, onClose, children }: DialogProps): ReactNode {
  return (
    <Base.Root open onOpenChange={(_, { event }) => isSecondClick(event) || onClose()}>
      <Base.Portal>
        <Base.Backdrop className="scrim" />
        <Base.Popup className={`popup dialog dialog-${size}`}>
          <Base.Title className="dialog-title">{title}</Base.Title>
          <div className="dialog-body">{children}</div>
          {actions && (
            <div className="dialog-actions" onClickCapture={(event) => isSecondClick(event) && event.stopPropagation()}>
              {actions}
            </div>
          )}
          <Button
            variant="quiet"
            icon={X}
            className="button-icon dialog-close"
            aria-label={text.close}
            onClick={onClose}
          />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

type ConfirmProps = { title: string; action: string; onConfirm(): void; onClose(): void; children: ReactNode };

/** Asks before something that cannot be undone. The focus starts on Cancel. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  const actions = (
    <>
      <Button size="large" onClick={onClose}>
        {text.cancel}
      </Button>
      <Button size="large" variant="danger" onClick={onConfirm}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      {children}
    </Dialog>
  );
}
