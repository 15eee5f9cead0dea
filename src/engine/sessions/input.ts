import type { InboxRecord } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { hasDueInput, ledgerPath } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import type { Handlers } from "../handlers.ts";
import { lastLine } from "../history/pages.ts";
import { createOrder } from "../order.ts";
import { attachedImage } from "../work.ts";
import type { Sessions } from "./sessions.ts";

type Parts = Pick<Sessions, "catalog" | "writers" | "turns">;

export function turnHandlers({ catalog, writers, turns }: Parts): Handlers<"turn/"> {
  const inOrder = createOrder();
  return {
    "turn/send": ({ session: id, text, images, ...input }) =>
      inOrder(id, async () => {
        if (!text.trim() && images.length === 0) throw new Failure("bad_input", t("input.empty_message"));
        const earlier = await inputWithKey(catalog.folderOf(id), input.key);
        if (earlier) return { input_id: earlier };
        const queued = await turns.send(id, text, ({ folder }) => ({
          ...input,
          images: images.map((name) => attachedImage(folder, name)),
        }));
        return { input_id: queued.id };
      }),
    "turn/cancel": ({ session: id, input_id }) =>
      inOrder(id, () =>
        writers.use(id, async (session) => {
          const cancelled = session.cancel(input_id);
          if (cancelled && !hasDueInput(session) && turns.activityOf(id) === "waiting") await turns.stop(id);
          return cancelled;
        }),
      ),
    "turn/continue": ({ session: id, resume }) =>
      inOrder(id, () =>
        writers.use(id, (session) => {
          if (lastLine(session.folder, "messages") === 0 && session.pending().length === 0) {
            throw new Failure("bad_input", t("session.nothing_to_continue"));
          }
          return turns.start(id, { resume });
        }),
      ),
    "turn/retry": ({ session: id }) => turns.retry(id),
    "turn/stop": ({ session: id }) => inOrder(id, () => turns.stop(id)),
  };
}

/** The key is kept with the input, so a resend is known even after a restart. */
async function inputWithKey(folder: string, key: string): Promise<string | undefined> {
  const field = Buffer.from(`"key":${JSON.stringify(key)}`);
  let found: string | undefined;
  await scanRecords<InboxRecord>(
    ledgerPath(folder, "inbox"),
    (line) => line.includes(field),
    ({ id }) => {
      found = id;
    },
  );
  return found;
}
