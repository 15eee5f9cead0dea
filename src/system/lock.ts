import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, unlink, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "../protocol/index.ts";

export type Lock = { state: "held"; release(): void } | { state: "busy"; pid: number };

const RETRY_MS = 20;
const CLAIM = /^lock-(\d+)-[0-9a-f]{12}$/;

/**
 * Takes the lock on a folder. Each contender writes a claim file there and then looks for the others', so two can never
 * both win. A claim counts only while its process's socket accepts connections. The system closes that when the process
 * dies, whereas a process id may be reused.
 */
export async function lockFolder(folder: string): Promise<Lock> {
  const claim = `lock-${process.pid}-${randomBytes(6).toString("hex")}`;
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(socketOf(claim)), "listening");
  const release = (): void => {
    server.close();
    rmSync(join(folder, claim), { force: true });
  };

  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, claim), "");
    const pid = await holderOf(folder, claim);
    if (pid === undefined) return { state: "held", release };
    release();
    return { state: "busy", pid };
  } catch (error) {
    release();
    throw error;
  }
}

/** Waits its turn among all processes. Two contenders can both lose, so each waits a random time. */
export async function whileLocked<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    const lock = await lockFolder(folder);
    if (lock.state === "held") return work().finally(lock.release);
    await sleep(RETRY_MS * Math.random());
  }
}

/** For reading a file of the home folder and writing it back, which would drop what another process saved in between. */
export function whileEditing<Result>(home: string, edit: () => Promise<Result>): Promise<Result> {
  return whileLocked(join(home, "editing"), edit);
}

/** The process that holds the folder's lock, apart from the claim `own`. Clears away the claims of the dead. */
export async function holderOf(folder: string, own?: string): Promise<number | undefined> {
  for (const claim of readdirSync(folder)) {
    const pid = CLAIM.exec(claim)?.[1];
    if (pid === undefined || claim === own) continue;
    if (await answers(socketOf(claim))) return Number(pid);
    rmSync(join(folder, claim), { force: true });
    // Not rm, which stats it first: after the stat of a socket, Node 24 resolves the next import without following links.
    if (process.platform !== "win32") unlink(socketOf(claim), () => {});
  }
  return undefined;
}

export function isClaim(name: string): boolean {
  return CLAIM.test(name);
}

/** Not under TMPDIR, which can differ between two processes and can be too long for a socket's name. */
function socketOf(claim: string): string {
  return process.platform === "win32" ? `\\\\.\\pipe\\longhaul-${claim}` : `/tmp/longhaul-${claim}`;
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    // Any other refusal, such as that of another user's socket, may come from a live process.
    return !["ENOENT", "ECONNREFUSED"].includes(systemCode(error) ?? "");
  } finally {
    socket.destroy();
  }
}
