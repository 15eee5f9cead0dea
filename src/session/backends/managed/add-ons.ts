// A runtime's skills and extensions, which it gets only while they are as they were when the person trusted them.
import { createHash } from "node:crypto";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { AddOn, ManagedKind, Text } from "../../../protocol/index.ts";
import { causeOf, Failure, t } from "../../../protocol/index.ts";
import { isInside, moveUnder, readJsonFile, writeJsonFile } from "../../../system/index.ts";
import type { Turn } from "../../loop/turn.ts";
import { PROGRAMS } from "./probe.ts";
import type { Found } from "./program.ts";

/** Without a workspace, only the person's own are meant. */
type Place = { home: string; workspace?: string };

const MOST = { files: 20_000, bytes: 500 * 1024 * 1024 };

/** By path, the digest of what the person trusts there. */
const trustSchema = z.record(z.string(), z.string());

function trustPath(home: string): string {
  return join(home, "runtime-trust.json");
}

function find(kind: ManagedKind, workdir?: string): Promise<Found[]> {
  return PROGRAMS[kind].findAddOns(PROGRAMS[kind].userFolder(), workdir);
}

export async function listAddOns(runtime: ManagedKind, { home, workspace }: Place): Promise<AddOn[]> {
  const trust = await readJsonFile(trustPath(home), trustSchema);
  const viewOf = async (found: Found): Promise<AddOn> => {
    const { kind, path, entries } = found;
    const digest = await digestOf(found);
    const state = trust[path] === digest ? "trusted" : trust[path] ? "changed" : "untrusted";
    return { kind, path, names: entries.map(({ name }) => name), digest, state };
  };
  return Promise.all((await find(runtime, workspace)).map(viewOf));
}

/** Trusts what the person was shown at `path`, or with no digest takes the trust back. */
export async function setAddOnTrust(runtime: ManagedKind, place: Place, path: string, digest?: string): Promise<void> {
  if (digest && !(await listAddOns(runtime, place)).some((now) => now.path === path && now.digest === digest))
    throw new Failure("stale_file", t("runtime.add_on_moved_on", { path }));
  const trust = await readJsonFile(trustPath(place.home), trustSchema);
  writeJsonFile(trustPath(place.home), { ...trust, [path]: digest });
}

/** What a turn may load. Those of a lane are its own copies, which an agent may have changed. */
export async function addOnsFor(
  runtime: ManagedKind,
  { home, workspace, workdir, limitsNetwork }: Turn,
  resume: boolean,
  warn: (text: Text) => void,
): Promise<Found[]> {
  const { name } = PROGRAMS[runtime];
  const usable: Found[] = [];
  function skip(error: unknown): [] {
    warn(t("runtime.add_ons_unread", { name, cause: causeOf(error) }));
    return [];
  }

  async function admit(found: Found, trust: Record<string, string>): Promise<void> {
    const path = isInside(workdir, found.path) ? moveUnder(workdir, workspace, found.path) : found.path;
    const about = { name, path, kind: runtime };
    if (!trust[path]) return void (resume || warn(t("runtime.add_on_untrusted", about)));
    if (trust[path] !== (await digestOf(found))) return warn(t("runtime.add_on_changed", about));
    // The runtime's process has to reach Longhaul's proxy, so its network cannot be taken away.
    if (found.kind === "extensions" && limitsNetwork) return warn(t("runtime.add_on_offline", about));
    usable.push(found);
  }

  for (const found of await find(runtime, workdir).catch(skip))
    await readJsonFile(trustPath(home), trustSchema)
      .then((trust) => admit(found, trust))
      .catch(skip);
  return usable;
}

/** Of the name and bytes of each file, through links, and of what is to be loaded. It is the same for a copy. */
async function digestOf({ path: root, entries }: Found): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify(entries.map(({ name, config }) => [name, config])));
  const folders = new Set<string>();
  const size = { files: 0, bytes: 0 };

  async function add(name: string): Promise<void> {
    const path = join(root, name);
    // A link may lead nowhere.
    const stats = await stat(path).catch(() => undefined);
    size.bytes += stats?.size ?? 0;
    if (++size.files > MOST.files || size.bytes > MOST.bytes)
      throw new Failure("refused", t("runtime.add_on_too_large", { path: root }));
    if (stats?.isFile()) hash.update(`${name}\0${stats.size}\0`).update(await readFile(path));
    const real = stats?.isDirectory() && (await realpath(path));
    if (!real || folders.has(real)) return;
    folders.add(real);
    for (const entry of (await readdir(path)).sort()) await add(`${name}/${entry}`);
  }

  await add("");
  return hash.digest("hex");
}
