import { Failure, t } from "../../protocol/index.ts";
import type { Session } from "../../session/index.ts";
import { decodeText, loadConfig } from "../../system/index.ts";
import { applyCopy, copyPatch, copyStatus, discardCopy, updateCopy } from "../../workspace/index.ts";
import type { Handlers } from "../handlers.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { scopeOf } from "./scope.ts";

type Parts = Pick<Sessions, "home" | "bus" | "catalog" | "turns" | "writers" | "terms">;

export function copyHandlers(parts: Parts): Handlers<"copy/"> {
  const { home, bus, catalog, turns, writers, terms } = parts;

  /** As the session's writer, which another process's turn would not allow. */
  async function change<Result>(id: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    if (turns.activityOf(id)) throw new Failure("session_busy", t("lane.busy"));
    return writers.use(id, work).finally(() => bus.publish({ type: "files_changed", session: id }));
  }

  return {
    async "copy/use"({ session: id, on }) {
      const summary = catalog.summaryOf(id);
      if (summary.runtime === "attached" || (await terms.isAgents(summary)))
        throw new Failure("refused", t("lane.not_own"));
      await change(id, (session) => session.workInCopy(on));
    },
    "copy/status": ({ session }) => copyStatus(scopeOf(parts, session)),
    async "copy/diff"({ session, path }) {
      const { legacyEncoding } = await loadConfig(home);
      return (await decodeText(await copyPatch(scopeOf(parts, session), [path]), { legacyEncoding })).text;
    },
    "copy/apply": ({ session: id }) => change(id, (session) => session.changeCopy(applyCopy)),
    "copy/update": ({ session: id }) => change(id, (session) => session.changeCopy(updateCopy)),
    async "copy/discard"({ session: id }) {
      if (!turns.activityOf(id)) await writers.close(id);
      await change(id, (session) => session.changeCopy((scope) => discardCopy(scope, session.folder)));
    },
  };
}
