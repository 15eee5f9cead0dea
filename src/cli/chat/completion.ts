import { type AutocompleteProvider, CombinedAutocompleteProvider } from "@earendil-works/pi-tui";
import { createFileSearch } from "../../engine/index.ts";
import { oneLine, printable } from "../terminal.ts";

type Named = { name: string; description: string };

const MOST_FILES = 30;

/** Commands and skills after a `/`, and files after an `@`, found as the window finds them. */
export function createCompletion(workspace: string, commands: () => Promise<Named[]>): AutocompleteProvider {
  const search = createFileSearch();
  return {
    applyCompletion: CombinedAutocompleteProvider.prototype.applyCompletion,
    async getSuggestions(lines, row, column) {
      const before = lines[row]?.slice(0, column) ?? "";
      if (row === 0 && /^\/[^\s/]*$/.test(before)) {
        const typed = before.slice(1).toLowerCase();
        const items = (await commands().catch(() => []))
          .filter(({ name }) => name.startsWith(typed))
          .sort((a, b) => Number(b.name === typed) - Number(a.name === typed))
          .map(({ name, description }) => ({
            value: name,
            label: printable(name),
            description: oneLine(description, 200),
          }));
        return { items, prefix: before };
      }
      const [prefix] = /(?<![\w.])@[^\s@]*$/.exec(before) ?? [];
      if (!prefix) return null;
      const paths = await search(workspace, prefix.slice(1), MOST_FILES).catch(() => []);
      const items = paths
        .filter((path) => !/[\p{Cc}\p{Bidi_Control}]/u.test(path))
        .map((path) => ({ value: /\s/.test(path) ? `@"${path}"` : `@${path}`, label: path }));
      return { items, prefix };
    },
  };
}
