import type { CheckedInputOf, Found } from "../../protocol/index.ts";
import { EXPLAIN_THREAD, Failure, loadMarkdownReader, t } from "../../protocol/index.ts";
import { readExplanations, readMeta, wholeText } from "../../session/index.ts";
import type { Handlers } from "../handlers.ts";
import type { Catalog } from "../sessions/catalog.ts";
import { idleLiveState } from "../sessions/live-changes.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { askedTexts, createFinder, fieldTexts, findIn, questionsIn } from "./find.ts";
import { findInConversation } from "./find-conversation.ts";
import { historyPage, recordAt } from "./pages.ts";

type Parts = Pick<Sessions, "bus" | "catalog" | "liveStates" | "meter" | "recovery" | "turns">;

export function historyHandlers({ bus, catalog, liveStates, meter, recovery, turns }: Parts): Handlers<"history/"> {
  return {
    async "history/open"({ session: id, thread, limit }) {
      const folder = catalog.folderOf(id, thread);
      if (!thread) await recovery.recover(id);
      const budget = await meter.budget(folder, catalog.summaryOf(id).choice);
      // Nothing is awaited from here on, so no event can fall between the page, the live state and `seq`.
      const live = (thread ? undefined : liveStates.get(id)) ?? idleLiveState(folder, budget);
      if (!thread) liveStates.updateCost(id);
      return { ...historyPage(folder, { limit }), live: { ...live, behind: turns.behind(id) }, seq: bus.seq() };
    },
    "history/page": ({ session, thread, ...paging }) => historyPage(catalog.folderOf(session, thread), paging),
    "history/questions": ({ session }) => questionsIn(catalog.folderOf(session)),
    "history/output"({ session, thread, id }) {
      const folder = catalog.folderOf(session, thread);
      const message = recordAt(folder, "messages", id);
      if (message?.id !== id) throw new Failure("not_found", t("session.no_message", { id }));
      return wholeText(folder, message);
    },
    "history/find": (input) => find(catalog, input),
  };
}

async function find(
  catalog: Catalog,
  { session, thread, view, query }: CheckedInputOf<"history/find">,
): Promise<Found> {
  const folder = catalog.folderOf(session, thread);
  const { found, look } = createFinder(query);
  switch (view) {
    case "conversation":
      return findInConversation(folder, query);
    case "questions":
      return findIn(folder, "messages", query, askedTexts);
    case "meta":
      look("meta", fieldTexts(readMeta(catalog.folderOf(session))));
      return found;
    case "explain": {
      const read = await loadMarkdownReader();
      for (const one of readExplanations(catalog.folderOf(session, EXPLAIN_THREAD))) {
        look(one.id, [one.selection, one.question, ...read(one.answer), ...one.sources]);
      }
      return found;
    }
    default:
      return findIn(folder, view, query, fieldTexts);
  }
}
