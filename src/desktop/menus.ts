import { Menu, type MenuItemConstructorOptions } from "electron";
import type { MenuCommand } from "../protocol/index.ts";
import type { Words } from "./words.ts";

type Item = MenuItemConstructorOptions;
type Role = Extract<Item["role"], keyof Words>;

const SEPARATOR: Item = { type: "separator" };

function roles(words: Words, ...names: Role[]): Item[] {
  return names.map((role) => ({ role, label: words[role] }));
}

export function applicationMenu(words: Words, run: (command: MenuCommand) => void): Menu {
  // The page handles these keys itself, so the menu only shows them.
  const command = (id: MenuCommand, key: string): Item => ({
    id,
    label: words[id],
    accelerator: `CmdOrCtrl+${key}`,
    registerAccelerator: false,
    click: () => run(id),
  });
  const opening = [command("new_session", "N"), command("open_folder", "O")];
  const settings = [command("settings", ","), SEPARATOR];
  const editing = [...roles(words, "undo", "redo"), SEPARATOR, ...roles(words, "cut", "copy", "paste", "selectAll")];
  const going = [
    command("palette", "K"),
    command("next_need", "J"),
    command("changes", "Shift+D"),
    command("ledger", "Shift+L"),
    command("goals", "Shift+G"),
  ];
  const panes = [command("toggle_sidebar", "B"), command("toggle_pane", "\\")];
  const sizing = roles(words, "zoomIn", "zoomOut", "resetZoom", "togglefullscreen", "reload");

  const first: Item[] =
    process.platform === "darwin"
      ? [
          { label: "Longhaul", submenu: [...settings, ...roles(words, "hide", "quit")] },
          { label: words.file, submenu: opening },
        ]
      : [{ label: words.file, submenu: [...opening, SEPARATOR, ...settings, ...roles(words, "quit")] }];
  return Menu.buildFromTemplate([
    ...first,
    { label: words.edit, submenu: [...editing, SEPARATOR, command("find", "F")] },
    { label: words.view, submenu: [...going, SEPARATOR, ...panes, SEPARATOR, ...sizing] },
    { label: words.window, submenu: roles(words, "minimize", "close") },
  ]);
}

export function trayMenu(words: Words, show: () => void): Menu {
  return Menu.buildFromTemplate([{ label: words.show, click: show }, SEPARATOR, ...roles(words, "quit")]);
}

export function textMenu(words: Words, isEditable: boolean): Menu {
  return Menu.buildFromTemplate(isEditable ? roles(words, "cut", "copy", "paste", "selectAll") : roles(words, "copy"));
}
