import { Select as Base } from "@base-ui/react/select";
import { Check, ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import "./forms.css";
import "./popups.css";

type SelectProps<Value> = {
  value: Value;
  options: { value: Value; label: string }[];
  /** For a select that is not in a `Field`. */
  label?: string;
  onChange(value: Value): void;
};

export function Select<Value extends string>({ value, options, label, onChange }: SelectProps<Value>): ReactNode {
  return (
    <Base.Root items={options} value={value} onValueChange={(chosen) => chosen !== null && onChange(chosen)}>
      <Base.Trigger className="input select" aria-label={label}>
        <Base.Value className="truncate" />
        <ChevronDown />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align="start" alignItemWithTrigger={false} sideOffset={4} className="positioner">
          <Base.Popup className="popup menu">
            {options.map((option) => (
              <Base.Item key={option.value} value={option.value} className="menu-item">
                <Base.ItemText className="spacer">{option.label}</Base.ItemText>
                <Base.ItemIndicator render={<Check />} />
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
