import type { ReactNode } from "react";
import "./notices.css";

type EmptyProps = { title?: string; action?: ReactNode; children: ReactNode };

/** What a screen shows when it has no content: a sentence, and a button for what to do next. */
export function Empty({ title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      {title && <h2>{title}</h2>}
      <p>{children}</p>
      {action}
    </div>
  );
}
