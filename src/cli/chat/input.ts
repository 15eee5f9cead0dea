import { Editor, type EditorTheme, type TUI } from "@earendil-works/pi-tui";
import { styled } from "../terminal.ts";
import type { Screen } from "./screen.ts";

const dim = (text: string): string => styled("dim", text);
const cyan = (text: string): string => styled("cyan", text);

const THEME: EditorTheme = {
  borderColor: dim,
  selectList: { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim },
};

/** The library's editor, behind a prompt sign. It has no rules across the screen, which a resize would break up. */
export class Input extends Editor {
  placeholder = "";

  constructor(screen: Screen) {
    // Of a TUI, the editor uses only the terminal and `requestRender`.
    super(screen as unknown as TUI, THEME, { autocompleteMaxVisible: 8 });
    this.focused = true;
  }

  protected override renderTopBorder(_width: number, hidden: number): string {
    return hidden > 0 ? dim(`↑ ${hidden} more`) : "";
  }

  protected override renderBottomBorder(_width: number, hidden: number): string {
    return hidden > 0 ? dim(`↓ ${hidden} more`) : "";
  }

  override render(width: number): string[] {
    const [top = "", first = "", ...rest] = super.render(Math.max(4, width - 2));
    const line = this.getText() ? first : first.trimEnd().replace(" ", "") + dim(this.placeholder);
    return [top, `${styled(["bold", "cyan"], "›")} ${line}`, ...rest.map((each) => `  ${each}`)];
  }
}
