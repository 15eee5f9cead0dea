import { Tabs as Base } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import "./forms.css";

type TabsProps<Value> = {
  label: string;
  value: Value;
  tabs: { value: Value; label: ReactNode }[];
  orientation?: "horizontal" | "vertical";
  onChange(value: Value): void;
};

/** Only the row of tabs. The caller renders the chosen tab's panel. */
export function Tabs<Value extends string>({ label, value, tabs, orientation, onChange }: TabsProps<Value>): ReactNode {
  return (
    <Base.Root value={value} orientation={orientation} onValueChange={(chosen) => onChange(chosen)}>
      <Base.List className="tabs" aria-label={label}>
        {tabs.map((tab) => (
          <Base.Tab key={tab.value} value={tab.value} className="tab">
            {tab.label}
          </Base.Tab>
        ))}
      </Base.List>
    </Base.Root>
  );
}
