import type { Passage } from "../protocol/index.ts";
import { causeOf, EXPLAIN_THREAD, Failure, passageAround, t, worded } from "../protocol/index.ts";
import { type ExplainJob, explain, readExplanations, readLedgerBackwards, startOf } from "../session/index.ts";
import { wholeRecords } from "../system/index.ts";
import type { Handlers } from "./handlers.ts";
import { latestShowing } from "./history/find.ts";
import { shownTexts } from "./history/shown.ts";
import type { Sessions } from "./sessions/sessions.ts";

export type Explainer = {
  handlers: Handlers<"explain/">;
  stop(session: string): Promise<void>;
  close(): Promise<void>;
};

/** This much of a selection is enough to find it by. */
const ANCHOR_CHARS = 200;

/** The explain pane runs beside the session's own turn, and takes neither its lock nor a slot. */
export function createExplainer({
  home,
  bus,
  catalog,
  terms,
}: Pick<Sessions, "home" | "bus" | "catalog" | "terms">): Explainer {
  const running = new Map<string, { stopper: AbortController; ended: Promise<void> }>();

  function start(session: string, job: Omit<ExplainJob, "signal" | "onEvent">): void {
    const stopper = new AbortController();
    const tell = (isRunning: boolean): void => {
      const explanation = readExplanations(job.folder, isRunning).at(-1);
      if (explanation) bus.publish({ type: "explanation", session, explanation });
    };
    const ended = explain({
      ...job,
      signal: stopper.signal,
      onEvent: (event) => event.type === "message" && event.message.role === "user" && tell(true),
    })
      .finally(() => {
        running.delete(session);
        tell(false);
      })
      .catch((error: unknown) => bus.publish({ type: "warning", session, ...worded(causeOf(error)) }));
    running.set(session, { stopper, ended });
  }

  async function stop(session: string): Promise<void> {
    running.get(session)?.stopper.abort();
    await running.get(session)?.ended;
  }

  const handlers: Handlers<"explain/"> = {
    "explain/list": ({ session }) => readExplanations(catalog.folderOf(session, EXPLAIN_THREAD), running.has(session)),
    async "explain/ask"({ session, selection, question, passage }) {
      const summary = catalog.summaryOf(session);
      if (!(selection + question).trim()) throw new Failure("bad_input", t("session.nothing_to_explain"));
      if (summary.read_only) throw new Failure("session_foreign", t("session.made_elsewhere"));
      const settings = await terms.settingsOf(summary);
      const query = {
        selection,
        question,
        passage: passage ?? (await passageOf(catalog.folderOf(session), selection)),
      };
      if (running.has(session)) throw new Failure("session_busy", t("session.explanation_running"));
      const folder = catalog.folderOf(session, EXPLAIN_THREAD);
      start(session, { workspace: summary.workspace, home, folder, settings, query });
    },
    "explain/stop": ({ session }) => stop(session),
  };

  return {
    handlers,
    stop,
    async close() {
      await Promise.all([...running.keys()].map(stop));
    },
  };
}

/** The text around the selection, if the conversation shows it. A question alone is about the latest answer. */
async function passageOf(folder: string, selection: string): Promise<Passage | undefined> {
  const [firstLine = ""] = selection.trim().split("\n");
  const found = firstLine
    ? await latestShowing(folder, startOf(firstLine, ANCHOR_CHARS), shownTexts)
    : latestAnswer(folder);
  return found && passageAround(found);
}

function latestAnswer(folder: string): (Passage & { at: number }) | undefined {
  for (const message of wholeRecords(readLedgerBackwards(folder, "messages"))) {
    if (message.role === "assistant" && message.content) return { id: message.id, text: message.content, at: 0 };
  }
  return undefined;
}
