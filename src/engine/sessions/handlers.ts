import { asLastStated, checkEffort } from "../../model/index.ts";
import type { SessionHit } from "../../protocol/index.ts";
import { changedChoice, commentsKey, Failure, isAcp, t } from "../../protocol/index.ts";
import { adoptSession, exportMarkdown, removeSession } from "../../session/index.ts";
import { loadSettings } from "../../system/index.ts";
import { forgetCopy, forgetSession } from "../../workspace/index.ts";
import type { Drafts } from "../drafts.ts";
import type { Handlers } from "../handlers.ts";
import { latestMention } from "../history/find.ts";
import type { Catalog } from "./catalog.ts";
import { fork } from "./forks.ts";
import type { Sessions } from "./sessions.ts";
import { unsentIn } from "./unfinished.ts";

type Parts = Pick<Sessions, "home" | "catalog" | "writers" | "turns" | "attention" | "hosts" | "terms"> & {
  drafts: Drafts;
};

const MAX_HITS = 50;

export function sessionHandlers(parts: Parts, stopExplaining: (id: string) => Promise<void>): Handlers<"session/"> {
  const { home, catalog, writers, turns, attention, drafts } = parts;
  return {
    async "session/list"() {
      await catalog.refresh();
      return catalog.list();
    },
    "session/create": ({ workspace, runtime }) => catalog.create(workspace, runtime),
    "session/rename": ({ session: id, title }) => writers.use(id, (session) => session.rename(title)),
    "session/mode": ({ session: id, mode }) => writers.use(id, (session) => session.setMode(mode)),
    async "session/choose"({ session: id, ...change }) {
      const { runtime } = catalog.summaryOf(id);
      if (isAcp(runtime)) throw new Failure("refused", t("acp.own_model", { name: runtime }));
      if (change.profile || change.effort) {
        const summary = catalog.summaryOf(id);
        if (await parts.terms.isAgents(summary)) throw new Failure("refused", t("profile.agents_own"));
        const { model } = await loadSettings(home, changedChoice(summary.choice, change));
        checkEffort(asLastStated(home, model));
      }
      await writers.use(id, (session) => session.choose(change));
    },
    async "session/delete"({ session: id }) {
      const { workspace, name } = catalog.summaryOf(id);
      if (await parts.hosts.isAttached(id)) throw new Failure("session_busy", t("attached.in_use"));
      await Promise.all([turns.stop(id), stopExplaining(id)]);
      await writers.close(id);
      await removeSession({ workspace, home }, name);
      await forgetCopy({ workspace, home, sessionId: name });
      await forgetSession({ workspace, home, sessionId: name });
      attention.unread.delete(id);
      attention.awaited.delete(id);
      for (const key of [id, commentsKey(id)]) drafts.save(key, "");
      await catalog.refresh();
    },
    "session/search": ({ query }) => search(catalog, query),
    "session/fork": ({ session: id, message_id }) => fork(parts, id, message_id),
    "session/export": ({ session: id }) => exportMarkdown(catalog.folderOf(id), catalog.summaryOf(id)),
    async "session/adopt"({ session: id }) {
      const { workspace, name } = catalog.summaryOf(id);
      await adoptSession({ workspace, home }, name);
      await catalog.refresh();
      catalog.announce(id);
    },
    "session/dismiss"({ session: id }) {
      if (!catalog.summaryOf(id).halt) return;
      attention.awaited.delete(id);
      attention.unread.delete(id);
      catalog.announce(id);
    },
    "session/view"({ session: id }, client) {
      client.viewing = id;
      if (!id) return;
      attention.unread.delete(id);
      catalog.announce(id);
    },
  };
}

async function search(catalog: Catalog, query: string): Promise<SessionHit[]> {
  const matches = (text: string): boolean => text.toLowerCase().includes(query.toLowerCase());
  const hits: SessionHit[] = [];
  for (const session of catalog.list()) {
    const mention = matches(session.title) ? {} : await mentionIn(session.id);
    if (mention) hits.push({ session, ...mention });
    if (hits.length === MAX_HITS) break;
  }
  return hits;

  /** A session that cannot be opened says why when it is chosen, and must not hide the others' hits. */
  async function mentionIn(id: string): Promise<Omit<SessionHit, "session"> | undefined> {
    try {
      const folder = catalog.folderOf(id);
      const said = await latestMention(folder, query);
      return said ?? (unsentIn(folder).some(({ text }) => matches(text)) ? {} : undefined);
    } catch {
      return undefined;
    }
  }
}
