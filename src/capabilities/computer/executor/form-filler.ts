import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Action, Aim, Control, Refusal, Report } from "../messages.ts";
import type { WindowElement } from "./controls.ts";
import { screenLock } from "./lock.ts";
import { readWindow, type WindowSnapshot } from "./screen.ts";

/** Sets text fields and check boxes, and can do nothing else: it has no way to press, click or type. */
export type FormFiller = {
  observe(target: Aim): Promise<Report>;
  act(action: Action, signal: AbortSignal): Promise<Report>;
};

/** `stillValid` is false once the screen has been found locked. */
type LastObservation = {
  id: string;
  target: Aim;
  snapshot: WindowSnapshot;
  at: number;
  stillValid?: Promise<boolean>;
};

/** Under the 8 seconds after which the library gives up by itself. */
const ANSWER_MS = 7000;
const FRESH_MS = 2 * 60_000;
const LOCK_WATCH_MS = 1000;
const READ_BACKS = 10;
const READ_BACK_MS = 100;

export function createFormFiller(): FormFiller {
  /** Only the latest observation can be acted on, and only once. */
  let seen: LastObservation | undefined;
  /** The value that each field read back as after it was set, in the one window that it works in. */
  const draft = new Map<string, Value>();
  /** The fields whose application has refused to have them set. */
  const unsupported = new Set<string>();

  /** A lock that comes and goes between two actions voids the observation too. */
  async function watchLock(watched: LastObservation): Promise<void> {
    await sleep(LOCK_WATCH_MS, undefined, { ref: false });
    if (seen !== watched) return;
    watched.stillValid = screenLock().then(
      (lock) => lock !== "locked",
      () => false,
    );
    if (await isFresh(watched)) void watchLock(watched);
  }

  function publish(target: Aim, snapshot: WindowSnapshot): Report {
    if (snapshot.hasDialog) return { refusal: "dialog" };
    const { handle, parts } = snapshot;
    seen = {
      id: `o${randomBytes(3).toString("hex")}`,
      target: { ...target, handle, isBound: true },
      snapshot,
      at: Date.now(),
    };
    void watchLock(seen);
    const isKept = ([key, value]: [string, Value]): boolean => valueIn(snapshot, key) === value;
    const holds_draft = draft.size > 0 && [...draft].every(isKept);
    const controls = parts.map(({ key, control }) =>
      unsupported.has(key) ? { ...control, takes: undefined } : control,
    );
    return { observation: { id: seen.id, handle, controls, holds_draft } };
  }

  async function dispatch(
    { target, snapshot: before }: LastObservation,
    part: WindowElement,
    action: Action,
  ): Promise<Report> {
    const wanted = "text" in action ? action.text : action.checked;
    const old = valueIn(before, part.key);
    let isSent = true;
    async function setAndReadBack(): Promise<WindowSnapshot | Refusal> {
      isSent = await set(part, wanted);
      // A browser answers first, and changes its page afterwards.
      for (let tries = 1; ; tries++) {
        const now = await look(target);
        const isPending = isSent && typeof now !== "string" && wanted !== old && valueIn(now, part.key) === old;
        if (!isPending || tries === READ_BACKS) return now;
        await sleep(READ_BACK_MS);
      }
    }
    const after = await inTime(
      setAndReadBack().catch(async () => ((await look(target)) === "closed" ? "closed" : "unresponsive")),
    );
    // A write to a frozen application takes effect when it responds again, so a timeout is never retried.
    if (typeof after === "string") return { effect: "unknown", refusal: after };
    const value = valueIn(after, part.key);
    if (!isSent && value === old) {
      unsupported.add(part.key);
      return { refusal: "unsupported" };
    }
    draft.set(part.key, value);
    return { effect: value === wanted ? "confirmed" : "differs", ...publish(target, after) };
  }

  return {
    async observe(target) {
      seen = undefined;
      const snapshot = await inTime(lookIfUnlocked(target));
      return typeof snapshot === "string" ? { refusal: snapshot } : publish(target, snapshot);
    },
    async act(action, signal) {
      const basis = seen;
      seen = undefined;
      if (basis?.id !== action.observation) return { refusal: "stale" };
      const wasFresh = await isFresh(basis);
      const now = await inTime(lookIfUnlocked(basis.target));
      // A lock that is still on stops the draft, whether or not the watch saw it first.
      const part = wasFresh || now === "locked" ? partFor(action, basis.snapshot, now) : "stale";
      signal.throwIfAborted();
      return typeof part === "string" ? { refusal: part } : dispatch(basis, part, action);
    },
  };
}

type Value = Control["value" | "checked"];

async function isFresh({ at, stillValid }: LastObservation): Promise<boolean> {
  return Date.now() - at < FRESH_MS && (await stillValid) !== false;
}

function valueIn({ parts }: WindowSnapshot, key: string): Value {
  const control = parts.find((part) => part.key === key)?.control;
  return control?.checked ?? control?.value;
}

/** A window that closes while it is read fails the reading, and the second then finds it gone. */
function look(target: Aim): Promise<WindowSnapshot | Refusal> {
  return readWindow(target).catch(() => readWindow(target));
}

async function lookIfUnlocked(target: Aim): Promise<WindowSnapshot | Refusal> {
  const [lock, snapshot] = await Promise.all([screenLock(), look(target)]);
  return lock === "locked" ? "locked" : snapshot;
}

/** The element to act on, if the window is now exactly as it was observed. */
function partFor(action: Action, observed: WindowSnapshot, now: WindowSnapshot | Refusal): WindowElement | Refusal {
  if (typeof now === "string") return now;
  if (now.hasDialog) return "dialog";
  if (now.state !== observed.state) return "changed";
  const part = now.parts.find(({ control }) => control.id === action.element);
  return part?.control.takes === ("text" in action ? "fill" : "tick") ? part : "wrong_element";
}

/** False if the application does not let this element be set. */
async function set({ element, control }: WindowElement, value: string | boolean): Promise<boolean> {
  const { ActionNotSupportedError } = await import("@crowecawcaw/xa11y");
  try {
    if (typeof value === "string") await element.setValue(value);
    else if (control.checked !== value) await element.toggle();
    return true;
  } catch (error) {
    if (error instanceof ActionNotSupportedError) return false;
    throw error;
  }
}

function inTime<Result>(work: Promise<Result>): Promise<Result | "unresponsive"> {
  const silence = sleep(ANSWER_MS, "unresponsive" as const, { ref: false });
  return Promise.race([work.catch(() => "unresponsive" as const), silence]);
}
