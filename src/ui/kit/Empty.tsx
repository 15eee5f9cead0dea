import type { ReactNode } from "react";
import "./notices.css";

type EmptyProps = { title?: string; action?: ReactNode; children: ReactNode };

/** One sentence and one real button. */
export function Empty({ title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      {title && <h2>{title}</h2>}
      <p>{children}</p>
      {action}
    </div>
  );
}
