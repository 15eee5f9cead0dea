import { type ReactNode, useState } from "react";
import { describeCommand } from "../app/commands.ts";
import { Dialog } from "../kit/Dialog.tsx";
import { Tabs } from "../kit/Tabs.tsx";
import { PAGES, type PageName } from "./pages.ts";
import "./settings.css";

export function SettingsDialog({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState<PageName>("models");
  const { label } = describeCommand("settings");
  const { title, Page } = PAGES[name];
  const tabs = Object.entries(PAGES).map(([value, { icon: Icon, title }]) => ({
    value: value as PageName,
    label: (
      <>
        <Icon />
        {title()}
      </>
    ),
  }));

  return (
    <Dialog title={label} size="large" onClose={onClose}>
      <div className="settings">
        <Tabs<PageName> label={label} orientation="vertical" value={name} tabs={tabs} onChange={setName} />
        <div key={name} className="settings-page" role="tabpanel" aria-label={title()}>
          <Page />
        </div>
      </div>
    </Dialog>
  );
}
