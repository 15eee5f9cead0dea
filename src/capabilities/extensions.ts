import { mkdir, rm } from "node:fs/promises";
import { COMPUTER, Failure, reportOf, t } from "../protocol/index.ts";
import { renameWithRetry } from "../system/index.ts";
import { packComputer } from "./computer/package.ts";
import type { ExtensionHost } from "./providers.ts";
import type { Extension, Revision } from "./registry.ts";
import { extensionFolder, extensionOf, isInstalled, revisionFolder, saveExtension, withProblem } from "./registry.ts";
import { copyPackage, createRevision, openRevision, refuseChangedTools } from "./revision.ts";

const KEPT_REVISIONS = 5;

/** A first install is disabled. A later one is a new revision, which no goal is bound to. */
export async function install(host: ExtensionHost, source: string): Promise<Extension> {
  const { home } = host;
  const staging = extensionFolder(home, ".staging");
  await remove(staging);
  await mkdir(staging, { recursive: true, mode: 0o700 });
  try {
    await (source === COMPUTER ? packComputer(staging) : copyPackage(source, staging));
    const revision = await createRevision(staging);
    const { id } = revision.manifest;
    const before = isInstalled(home, id) ? await extensionOf(home, id) : undefined;
    await host.providers.end(id);
    await mkdir(extensionFolder(home, id), { recursive: true });
    await remove(revisionFolder(home, revision));
    renameWithRetry(staging, revisionFolder(home, revision));
    const others = before ? [before.current, ...before.earlier] : [];
    return await moveTo(host, revision, others, before?.enabled ?? false);
  } finally {
    await remove(staging);
  }
}

export async function enable({ home }: ExtensionHost, id: string): Promise<Extension> {
  const extension = await extensionOf(home, id);
  await examine(home, extension.current);
  return saveExtension(home, withProblem({ ...extension, enabled: true }));
}

export async function disable({ home, providers }: ExtensionHost, id: string): Promise<Extension> {
  const extension = saveExtension(home, { ...(await extensionOf(home, id)), enabled: false });
  await providers.end(id);
  return extension;
}

export async function doctor({ home }: ExtensionHost, id: string): Promise<Extension> {
  const extension = await extensionOf(home, id);
  const failure = await examine(home, extension.current).then(() => undefined, reportOf);
  return saveExtension(home, withProblem(extension, failure));
}

export async function rollBack(host: ExtensionHost, id: string, wanted?: string): Promise<Extension> {
  const { current, earlier, enabled } = await extensionOf(host.home, id);
  const revision = earlier.find((one) => wanted === undefined || one.id === wanted);
  if (!revision)
    throw new Failure("not_found", t("extension.no_earlier", { id, revision: wanted ? ` ${wanted}` : "" }));
  await examine(host.home, revision);
  return moveTo(host, revision, [current, ...earlier], enabled);
}

/** It reads nothing of the extension, so it also clears away one that is damaged. */
export async function uninstall({ home, providers }: ExtensionHost, id: string): Promise<void> {
  if (!isInstalled(home, id)) await extensionOf(home, id);
  await remove(extensionFolder(home, id, "state.json"));
  await providers.end(id);
  await remove(extensionFolder(home, id));
}

async function moveTo(
  host: ExtensionHost,
  current: Revision,
  others: Revision[],
  enabled: boolean,
): Promise<Extension> {
  const earlier = others.filter(({ id }) => id !== current.id);
  const dropped = earlier.splice(KEPT_REVISIONS - 1);
  const extension = saveExtension(host.home, { enabled, current, earlier });
  await host.providers.end(current.manifest.id);
  for (const revision of dropped) await remove(revisionFolder(host.home, revision));
  return extension;
}

/** Checks that the files and tools are still those of the revision. It lists the server's tools and calls none. */
async function examine(home: string, revision: Revision): Promise<void> {
  const connection = await openRevision(revisionFolder(home, revision), revision);
  await refuseChangedTools(connection, revision).finally(connection.close);
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
