import { existsSync } from "node:fs";
import type { AllowedPath, PrivateNetwork, Temporary } from "../../policy/index.ts";
import { createSandbox, findNestedGitFolders, watchForPlantedFiles } from "../../policy/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { sandboxAvailable } from "../../system/index.ts";
import { variablesOf } from "./pool.ts";
import type { AgentNeeds, Placement } from "./shell.ts";

/** An agent's process sees the lane as commands do, and an ACP agent keeps what it needs of the person's home folder. */
export async function placementOf(
  { home, temporary, ...setup }: { workdir: string; home: string; temporary: Temporary },
  { lane, env, folders, opened }: AgentNeeds,
  network?: PrivateNetwork,
): Promise<Placement> {
  const workdir = lane?.path ?? setup.workdir;
  if (!existsSync(workdir)) throw new Failure("not_found", t(lane ? "lane.gone" : "workspace.gone", { path: workdir }));
  const reach = folders.map((path): AllowedPath => ({ path, access: "write" }));
  const layout = {
    workdir,
    lane,
    home,
    temporary: temporary.open(),
    reach,
    claimed: [],
    opened,
    agent: env && { env },
  };
  const sandbox = (await sandboxAvailable())
    ? createSandbox({ ...layout, nestedGitFolders: findNestedGitFolders }, network !== undefined, network)
    : undefined;
  // Bubblewrap enters its starting folder again by name, which by then is the lane.
  const cwd = (sandbox && lane?.shownAt) || workdir;
  const watched = sandbox ? [workdir, lane?.top.path ?? workdir, ...folders] : [];
  const disarmers = [...new Set(watched)].map(watchForPlantedFiles);
  return {
    argv: sandbox?.argv ?? [],
    cwd,
    variables: { ...(lane && variablesOf(lane, cwd)), ...network?.variables },
    disarm() {
      for (const disarm of disarmers) disarm();
    },
  };
}
