import type { ReactNode } from "react";
import "./runtimes.css";

type ChoiceProps = {
  group: string;
  title: string;
  detail: string;
  chosen: boolean;
  disabled: boolean;
  onChoose(): void;
  /** At the row's end. */
  children?: ReactNode;
};

/** One row of a `.choices` list. */
export function Choice({ group, title, detail, chosen, disabled, onChoose, children }: ChoiceProps): ReactNode {
  return (
    <div className="choice">
      <label className="radio-label">
        <input type="radio" name={group} checked={chosen} disabled={disabled} onChange={onChoose} />
        <span className="truncate">{title}</span>
        <span className="meta">{detail}</span>
      </label>
      {children}
    </div>
  );
}
