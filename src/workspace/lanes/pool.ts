import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import { Failure, t } from "../../protocol/index.ts";
import { lockFolder, whileLocked } from "../../system/index.ts";
import { namesIn } from "../snapshots/observe.ts";
import { lanesIn, storeOf, storesIn } from "../snapshots/places.ts";
import { remove } from "./mirror.ts";
import { note, readSlotRecord, rescue, type Slot, stopWatching } from "./slot.ts";
import type { Owner } from "./store.ts";
import { freeBytes } from "./survey.ts";

export type Held = { slot: Slot; release(): void };

type Pool = { home: string; store: string };

/** For lanes that nobody is using. `bytes` is for all workspaces together, and never over a quarter of the free disk. */
const LIMITS = { inPool: 12, bytes: 20 * 1024 ** 3, days: 7 };
const DAY_MS = 24 * 60 * 60 * 1000;
const TRASH = ".removed-";

const inOrder = pLimit(1);

/** One at a time, in all processes, decides who has which slot. The locks are not among the lanes, which anyone may delete. */
function deciding<Result>({ store }: Pool, work: () => Promise<Result>): Promise<Result> {
  return inOrder(() => whileLocked(join(store, "lane-locks", "pool"), work));
}

function slotAt(pool: Pool, number: number): Slot {
  const folder = join(lanesIn(pool.home), basename(pool.store), String(number));
  return { ...pool, folder, number, record: readSlotRecord(folder) ?? { workspace: "", usedAt: 0 } };
}

/** The longest unused first. */
export function slotsIn(pool: Pool): Slot[] {
  return (namesIn(lanesIn(pool.home), basename(pool.store)) ?? [])
    .filter((name) => /^\d+$/.test(name))
    .map((name) => slotAt(pool, Number(name)))
    .sort((a, b) => a.record.usedAt - b.record.usedAt);
}

async function hold({ home, store, number }: Slot): Promise<Held | undefined> {
  const lock = await lockFolder(join(store, "lane-locks", String(number)));
  return lock.state === "held" ? { slot: slotAt({ home, store }, number), release: lock.release } : undefined;
}

/** Gives the holder's own slot, or else the one that costs least to give away. Whatever work it held is saved first. */
export function takeSlot(owner: Owner, name: string | undefined): Promise<Held> {
  const pool = { home: owner.home, store: storeOf(owner) };
  const holder = name === undefined ? undefined : { owner: owner.owner, name };
  return deciding(pool, async () => {
    const slots = slotsIn(pool);
    const own = slots.find(
      ({ record }) => holder && record.holder?.owner === holder.owner && record.holder.name === name,
    );
    const held = own ? await hold(own) : await anySlot(pool, slots, holder === undefined);
    if (!held) throw new Failure("session_busy", t("lane.busy"));
    try {
      mkdirSync(held.slot.folder, { recursive: true, mode: 0o700 });
      await rescue(held.slot, !own);
      const brought = own ? held.slot.record.brought : undefined;
      note(held.slot, { workspace: owner.workspace, usedAt: Date.now(), holder, isSpare: undefined, brought });
      return held;
    } catch (error) {
      held.release();
      throw error;
    }
  });
}

async function anySlot(pool: Pool, slots: Slot[], isForChecks: boolean): Promise<Held> {
  const clean = slots.filter(({ record }) => !record.holder).reverse();
  const spare = slots.filter(({ record }) => record.holder && record.isSpare).reverse();
  const bytes = Math.max(0, ...slots.map(({ record }) => record.copy?.bytes ?? 0));
  const isFull = slots.length >= LIMITS.inPool || bytes > freeBytes(pool.home) / 2;
  for (const slot of [...(isForChecks ? [...clean, ...spare] : [...spare, ...clean]), ...(isFull ? slots : [])]) {
    const held = await hold(slot);
    if (held) return held;
  }
  for (let number = 1; ; number++) {
    const held = slots.some((slot) => slot.number === number) ? undefined : await hold(slotAt(pool, number));
    if (held) return held;
  }
}

/** Whether a check would find a slot, or another check is making one. */
export function hasCleanSlot(owner: Owner): boolean {
  return slotsIn({ home: owner.home, store: storeOf(owner) }).some(({ record }) => !record.holder || record.isSpare);
}

/** Does something with each of the owner's slots that is not in use. Whoever wants one meanwhile waits. */
export function forEachIdle(owner: Owner, work: (slot: Slot) => void | Promise<void>): Promise<void> {
  const pool = { home: owner.home, store: storeOf(owner) };
  return deciding(pool, async () => {
    for (const slot of slotsIn(pool).filter(({ record }) => record.holder?.owner === owner.owner)) {
      const held = await hold(slot);
      try {
        if (held) await work(held.slot);
      } finally {
        held?.release();
      }
    }
  });
}

/** Removes, in every workspace's pool, the unused lanes that are old or beyond the limits. Their work is saved first. */
export async function reclaimLanes(home: string, limits = LIMITS): Promise<void> {
  const names = namesIn(lanesIn(home), "") ?? [];
  const slots = names
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => slotsIn({ home, store: join(storesIn(home), name) }))
    .sort((a, b) => b.record.usedAt - a.record.usedAt);
  const bytesOf = ({ record }: Slot): number => record.copy?.bytes ?? 0;
  let room = Math.min(limits.bytes, slots.reduce((total, slot) => total + bytesOf(slot), freeBytes(home)) / 4);
  const counts = new Map<string, number>();
  for (const slot of slots) {
    const count = (counts.get(slot.store) ?? 0) + 1;
    const { copy, usedAt, workspace } = slot.record;
    const isWanted = copy && Date.now() - usedAt < limits.days * DAY_MS && existsSync(workspace);
    if (isWanted && count <= limits.inPool && bytesOf(slot) <= room) {
      counts.set(slot.store, count);
      room -= bytesOf(slot);
    } else {
      // One whose work cannot be saved now stays for the next time.
      await setAside(slot).catch(() => {});
    }
  }
  for (const name of namesIn(lanesIn(home), "") ?? []) {
    if (name.startsWith(TRASH)) await remove(lanesIn(home), name).catch(() => {});
  }
}

/** Takes it out of the pool in one move, so that a kill leaves no half of a lane. */
function setAside(seen: Slot): Promise<void> {
  return deciding(seen, async () => {
    const held = await hold(seen);
    try {
      if (!held || held.slot.record.usedAt !== seen.record.usedAt) return;
      await rescue(held.slot);
      await stopWatching(held.slot);
      renameSync(seen.folder, join(dirname(dirname(seen.folder)), TRASH + randomUUID()));
    } finally {
      held?.release();
    }
  });
}
