import {
  Cpu,
  Gauge,
  Globe,
  type LucideIcon,
  MessagesSquare,
  Palette,
  Plug,
  Puzzle,
  ShieldCheck,
  SquareTerminal,
} from "lucide-react";
import { Activity, type ComponentType, type ReactNode, useState } from "react";
import { describeCommand } from "../app/commands.ts";
import { ExtensionsPage } from "../capabilities/ExtensionsPage.tsx";
import { text as capabilityText } from "../capabilities/strings.ts";
import { AppsPage } from "../connectors/setup/AppsPage.tsx";
import { text as larkText } from "../connectors/strings.ts";
import { Dialog } from "../kit/Dialog.tsx";
import { Tabs } from "../kit/Tabs.tsx";
import { PermissionsPage } from "../permissions/PermissionsPage.tsx";
import { text as permissionText } from "../permissions/strings.ts";
import { AppearancePage } from "./AppearancePage.tsx";
import { LimitsPage } from "./LimitsPage.tsx";
import { McpPage } from "./mcp/McpPage.tsx";
import { ModelsPage } from "./models/ModelsPage.tsx";
import { SearchPage } from "./SearchPage.tsx";
import { SystemPage } from "./SystemPage.tsx";
import { text } from "./strings.ts";
import "./settings.css";

type SettingsPage = { icon: LucideIcon; title(): string; Page: ComponentType };

/** The pages, in order. A new one is a line here and a file of its own. */
const PAGES = {
  models: { icon: Cpu, title: () => text.models, Page: ModelsPage },
  permissions: { icon: ShieldCheck, title: () => permissionText.permissions, Page: PermissionsPage },
  limits: { icon: Gauge, title: () => text.limits, Page: LimitsPage },
  system: { icon: SquareTerminal, title: () => text.system, Page: SystemPage },
  search: { icon: Globe, title: () => text.search, Page: SearchPage },
  mcp: { icon: Plug, title: () => text.mcp, Page: McpPage },
  extensions: { icon: Puzzle, title: () => capabilityText.extensions, Page: ExtensionsPage },
  lark: { icon: MessagesSquare, title: () => larkText.lark, Page: AppsPage },
  appearance: { icon: Palette, title: () => text.appearance, Page: AppearancePage },
} satisfies Record<string, SettingsPage>;

type PageName = keyof typeof PAGES;

export function SettingsDialog({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState<PageName>("models");
  const { label } = describeCommand("settings");
  // A page that was opened is only hidden, so that its half-filled form is still there on coming back.
  const [opened, setOpened] = useState([name]);
  if (!opened.includes(name)) setOpened([...opened, name]);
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
        {opened.map((each) => {
          const { title, Page } = PAGES[each];
          return (
            <Activity key={each} mode={each === name ? "visible" : "hidden"}>
              <div className="settings-page" role="tabpanel" aria-label={title()}>
                <Page />
              </div>
            </Activity>
          );
        })}
      </div>
    </Dialog>
  );
}
