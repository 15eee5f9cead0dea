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
import type { ComponentType } from "react";
import { ExtensionsPage } from "../capabilities/ExtensionsPage.tsx";
import { text as capabilityText } from "../capabilities/strings.ts";
import { AppsPage } from "../connectors/setup/AppsPage.tsx";
import { text as larkText } from "../connectors/strings.ts";
import { PermissionsPage } from "../permissions/PermissionsPage.tsx";
import { text as permissionText } from "../permissions/strings.ts";
import { AppearancePage } from "./AppearancePage.tsx";
import { LimitsPage } from "./LimitsPage.tsx";
import { McpPage } from "./mcp/McpPage.tsx";
import { ModelsPage } from "./models/ModelsPage.tsx";
import { SearchPage } from "./SearchPage.tsx";
import { SystemPage } from "./SystemPage.tsx";
import { text } from "./strings.ts";

type SettingsPage = { icon: LucideIcon; title(): string; Page: ComponentType };

/** The pages, in order. A new one is a line here and a file of its own. */
export const PAGES = {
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

export type PageName = keyof typeof PAGES;
