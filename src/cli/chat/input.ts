import { type AutocompleteProvider, Editor, type EditorTheme, matchesKey, type TUI } from "@earendil-works/pi-tui";
import { printable, styled } from "../terminal.ts";
import type { Screen } from "./screen.ts";

const dim = (text: string): string => styled("dim", text);
const cyan = (text: string): string => styled("cyan", text);

const THEME: EditorTheme = {
  borderColor: dim,
  selectList: { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim },
};

const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };
/** The editor would turn tabs into spaces, which breaks a pasted Makefile or table. It holds this noncharacter for each. */
const TAB = "\ufdd0";
const hideTabs = (text: string): string => text.replaceAll("\t", TAB);
const withTabs = (text: string): string => text.replaceAll(TAB, "\t");

/** The library's editor, behind a prompt sign. It has no rules across the screen, which a resize would break up. */
export class Input extends Editor {
  placeholder = "";
  onEnter = (_text: string): void => {};
  override onSubmit = (text: string): void => this.onEnter(withTabs(text));
  /** The text that the list of completions was made for. */
  private completed = "";

  constructor(screen: Screen) {
    // Of a TUI, the editor uses only the terminal and `requestRender`.
    super(screen as unknown as TUI, THEME, { autocompleteMaxVisible: 8 });
    this.focused = true;
  }

  override setAutocompleteProvider(provider: AutocompleteProvider): void {
    super.setAutocompleteProvider({
      ...provider,
      getSuggestions: (lines, ...rest) => {
        const text = lines.join("\n");
        return provider.getSuggestions(lines, ...rest).finally(() => {
          this.completed = text;
        });
      },
    });
  }

  /** The list can lag behind fast typing. Enter must not then put its choice in place of what was typed. */
  override handleInput(key: string): void {
    const isStale = this.isShowingAutocomplete() && this.completed !== this.getText();
    if (isStale && (matchesKey(key, "enter") || matchesKey(key, "tab"))) super.handleInput("\x1b");
    super.handleInput(key.startsWith(PASTE.start) ? hideTabs(key) : key);
  }

  override getExpandedText(): string {
    return withTabs(super.getExpandedText());
  }

  override addToHistory(text: string): void {
    super.addToHistory(hideTabs(text));
  }

  /** As a paste, so that a long text is folded. */
  paste(text: string): void {
    this.handleInput(PASTE.start + printable(text) + PASTE.end);
  }

  protected override renderTopBorder(_width: number, hidden: number): string {
    return hidden > 0 ? dim(`↑ ${hidden} more`) : "";
  }

  protected override renderBottomBorder(_width: number, hidden: number): string {
    return hidden > 0 ? dim(`↓ ${hidden} more`) : "";
  }

  override render(width: number): string[] {
    const [top = "", first = "", ...rest] = super.render(Math.max(4, width - 2)).map((row) => row.replaceAll(TAB, "⇥"));
    const line = this.getText() ? first : first.trimEnd().replace(" ", "") + dim(this.placeholder);
    return [top, `${styled(["bold", "cyan"], "›")} ${line}`, ...rest.map((each) => `  ${each}`)];
  }
}
