import { type KeyboardEvent, useEffect, useState } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { baseName } from "../i18n/format.ts";
import { pressed } from "../kit/keys.ts";
import { skillMenu } from "../skills/menu.ts";
import { text } from "./strings.ts";

/** `insert` replaces the trigger and what was typed after it. One without it cannot be chosen, and `detail` says why. */
type Suggestion = { label: string; detail: string; insert?: string };

/** A menu that opens when the text before the caret ends in `pattern`, whose one group is the query. */
export type Source = {
  pattern: RegExp;
  title(): string;
  suggest(query: string, session: SessionSummary): Promise<Suggestion[]>;
};

const files: Source = {
  // Chinese has no spaces, so anything may come before the @ but the start of an e-mail address.
  pattern: /(?<![\w.+-])@([^\s@]{0,200})$/,
  title: () => text.files,
  async suggest(query, { workspace }) {
    const paths = await api["workspace/listFiles"]({ workspace, query, limit: 8 });
    return paths.map((path) => ({
      label: baseName(path),
      detail: path.slice(0, path.lastIndexOf(baseName(path))),
      insert: /\s/.test(path) ? `@"${path}" ` : `@${path} `,
    }));
  },
};

const SOURCES = [skillMenu, files];

export type Suggestions = {
  title: string;
  items: Suggestion[];
  active: number;
  choose(item: Suggestion): void;
  /** Whether the menu took the key. */
  takeKey(event: KeyboardEvent): boolean;
};

/** `before` is the text up to the caret. `replace` swaps that many characters before the caret for others. */
export function useSuggestions(
  session: SessionSummary,
  before: string,
  replace: (count: number, text: string) => void,
): Suggestions {
  const source = SOURCES.find(({ pattern }) => pattern.test(before));
  const [typed = "", query = ""] = source?.pattern.exec(before) ?? [];
  const [loaded, setLoaded] = useState<Suggestion[]>([]);
  const [active, setActive] = useState(0);
  const items = source ? loaded : [];

  useEffect(() => {
    let wanted = true;
    void attempt(source?.suggest(query, session) ?? Promise.resolve([])).then((found = []) => {
      if (!wanted) return;
      setLoaded(found);
      setActive(0);
    });
    return () => {
      wanted = false;
    };
  }, [source, query, session.id]);

  function choose(item: Suggestion): void {
    if (item.insert) replace(typed.length, item.insert);
  }

  function takeKey(event: KeyboardEvent): boolean {
    const item = items[active];
    if (!item) return false;
    if (pressed(event, "Enter") || pressed(event, "Tab")) choose(item);
    else if (pressed(event, "ArrowDown")) setActive((active + 1) % items.length);
    else if (pressed(event, "ArrowUp")) setActive((active + items.length - 1) % items.length);
    else if (pressed(event, "Escape")) setLoaded([]);
    else return false;
    return true;
  }

  return { title: source?.title() ?? "", items, active, choose, takeKey };
}
