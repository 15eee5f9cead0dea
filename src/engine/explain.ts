import type { Message } from "../protocol/index.ts";
import { causeOf, EXPLAIN_THREAD, Failure, t, worded } from "../protocol/index.ts";
import { type ExplainJob, explain, readExplanations, readLedgerBackwards, startOf } from "../session/index.ts";
import { wholeRecords } from "../system/index.ts";
import type { Handlers } from "./handlers.ts";
import { latestMessageWith } from "./history/find.ts";
import type { Sessions } from "./sessions/sessions.ts";

export type Explainer = {
  handlers: Handlers<"explain/">;
  stop(session: string): Promise<void>;
  close(): Promise<void>;
};

const PASSAGE_CHARS = 4000;
/** The selection is of rendered Markdown, so only a short start of it is likely to be in the source as it is. */
const ANCHOR_CHARS = 24;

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
    async "explain/ask"({ session, selection, question }) {
      const summary = catalog.summaryOf(session);
      if (!(selection + question).trim()) throw new Failure("bad_input", t("session.nothing_to_explain"));
      if (summary.read_only) throw new Failure("session_foreign", t("session.made_elsewhere"));
      const settings = await terms.settingsOf(summary);
      const query = { selection, question, passage: await passageOf(catalog.folderOf(session), selection) };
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

/** The text around the selection, else the latest answer. */
async function passageOf(folder: string, selection: string): Promise<{ id: string; text: string } | undefined> {
  const anchor = startOf(selection.trim(), ANCHOR_CHARS);
  const message = (anchor && (await latestMessageWith(folder, anchor))) || latestAnswer(folder);
  if (!message) return undefined;
  const start = Math.max(0, message.content.indexOf(anchor) - PASSAGE_CHARS / 2);
  return { id: message.id, text: message.content.slice(start, start + PASSAGE_CHARS).toWellFormed() };
}

function latestAnswer(folder: string): Message | undefined {
  for (const message of wholeRecords(readLedgerBackwards(folder, "messages"))) {
    if (message.role === "assistant" && message.content) return message;
  }
  return undefined;
}
