import type { Image } from "../model/index.ts";
import { Failure, t } from "../protocol/index.ts";
import { imageLoader, listSkills, savedReport, saveImage } from "../session/index.ts";
import { attachmentsFolder, loadConfig } from "../system/index.ts";
import { saveFilePiece } from "./attach-file.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

type Parts = Pick<Sessions, "home" | "workspaces" | "catalog" | "liveStates" | "writers">;

export function workHandlers(
  parts: Parts,
): Handlers<"subagent/" | "background/" | "skill/" | "image/" | "attachment/write"> {
  const { home, workspaces, catalog, liveStates, writers } = parts;
  return {
    async "subagent/stop"({ session: owner, id }) {
      if (liveStates.get(owner)) await writers.use(owner, (session) => session.stopSubagent(id));
    },
    async "background/stop"({ session: owner, id }) {
      const isRunning = liveStates.get(owner)?.background.some((command) => command.id === id);
      if (isRunning) await writers.use(owner, (session) => session.stopBackground(id));
    },
    async "background/read"({ session: owner, id }) {
      const report = liveStates.get(owner) && (await writers.use(owner, (session) => session.peekBackground(id)));
      return report ?? savedReport(catalog.folderOf(owner), id);
    },
    "skill/list": async ({ workspace }) =>
      listSkills({ workspace: workspaces.get(workspace).path, home }, await loadConfig(home)),
    "image/attach"({ session, data }) {
      if (catalog.summaryOf(session).read_only) throw new Failure("session_foreign", t("session.read_only"));
      return saveImage(catalog.folderOf(session), Buffer.from(data, "base64"));
    },
    "attachment/write"({ session, ...piece }) {
      const { name, read_only } = catalog.summaryOf(session);
      if (read_only) throw new Failure("session_foreign", t("session.read_only"));
      return saveFilePiece(attachmentsFolder(home, name), piece);
    },
    "image/read": ({ session, thread, name }) => imageAddress(catalog.folderOf(session, thread), name),
  };
}

export function attachedImage(folder: string, name: string): Buffer {
  return Buffer.from(imageIn(folder, name).base64, "base64");
}

function imageAddress(folder: string, name: string): string {
  const { mediaType, base64 } = imageIn(folder, name);
  return `data:${mediaType};base64,${base64}`;
}

function imageIn(folder: string, name: string): Image {
  const image = imageLoader(folder)(name);
  if (!image) throw new Failure("not_found", t("image.not_in_session", { name }));
  return image;
}
