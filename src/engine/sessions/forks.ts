import type { SessionSummary } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { forkSession } from "../../session/index.ts";
import { sessionId } from "./catalog.ts";
import type { Sessions } from "./sessions.ts";

const NUMBER = / \(\d+\)$/;

/** A new session with the history through that message, or with none. It is told from its source by a number. */
export async function fork(
  { home, catalog, writers }: Pick<Sessions, "home" | "catalog" | "writers">,
  source: string,
  through: string | undefined,
): Promise<SessionSummary> {
  const { workspace, name, runtime, title } = catalog.summaryOf(source);
  if (runtime === "attached") throw new Failure("refused", t("attached.no_fork"));
  const id = through
    ? sessionId(workspace, await forkSession({ workspace, home, id: name }, through))
    : (await catalog.create(workspace, runtime)).id;
  await catalog.refresh();

  function freeTitle(): string {
    const taken = new Set(catalog.list().flatMap((each) => (each.workspace === workspace ? [each.title] : [])));
    // The number in "Report (2024)" is the person's own.
    const stem = taken.has(title.replace(NUMBER, "")) ? title.replace(NUMBER, "") : title;
    let number = 2;
    while (taken.has(`${stem} (${number})`)) number++;
    return `${stem} (${number})`;
  }

  if (title) await writers.use(id, (session) => session.rename(freeTitle()));
  return catalog.summaryOf(id);
}
