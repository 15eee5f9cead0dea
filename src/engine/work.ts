import { imageLoader, saveImage } from "../agent/ledger/images.ts";
import { listSkills } from "../agent/skills/list.ts";
import { Failure } from "../protocol/failure.ts";
import { loadConfig } from "../system/config.ts";
import type { Core } from "./core.ts";
import type { Handlers } from "./handlers.ts";

export function workHandlers(core: Core): Handlers<"subagent/" | "background/" | "skill/" | "image/"> {
  const { home, workspaces, catalog, lives, writers } = core;
  return {
    async "subagent/stop"({ session: owner, id }) {
      if (lives.get(owner)) await writers.use(owner, (session) => session.stopSubagent(id));
    },
    async "background/stop"({ session: owner, id }) {
      const isRunning = lives.get(owner)?.background.some((command) => command.id === id);
      if (isRunning) await writers.use(owner, (session) => session.stopBackground(id));
    },
    "skill/list": async ({ workspace }) =>
      listSkills({ workspace: workspaces.get(workspace).path, home }, await loadConfig(home)),
    "image/attach"({ session, data }) {
      if (catalog.summaryOf(session).read_only)
        throw new Failure("session_foreign", "This session is read-only. Adopt it first.");
      return saveImage(catalog.folderOf(session), Buffer.from(data, "base64"));
    },
    "image/read": ({ session, name }) => imageAddress(catalog.folderOf(session), name),
  };
}

export function attachedImage(folder: string, name: string): Buffer {
  const address = imageAddress(folder, name);
  return Buffer.from(address.slice(address.indexOf(",") + 1), "base64");
}

function imageAddress(folder: string, name: string): string {
  const address = imageLoader(folder)(name);
  if (!address) throw new Failure("not_found", `The image ${name} is not in this session's folder.`);
  return address;
}
