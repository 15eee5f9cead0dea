import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Target } from "../../../protocol/index.ts";
import type { Action, Control, Refusal, Report } from "../messages.ts";
import { screenLock } from "./lock.ts";
import { readWindow, type WindowElement, type WindowSnapshot } from "./screen.ts";

/** Sets text fields and check boxes, and can do nothing else: it has no way to press, click or type. */
export type FormFiller = {
  observe(target: Target): Promise<Report>;
  act(action: Action, signal: AbortSignal): Promise<Report>;
};

/** `stillValid` is false once the screen has been found locked. */
type LastObservation = {
  id: string;
  target: Target;
  snapshot: WindowSnapshot;
  at: number;
  stillValid?: Promise<boolean>;
};

/** Under the 8 seconds after which the library gives up by itself. */
const ANSWER_MS = 7000;
const FRESH_MS = 2 * 60_000;
const LOCK_WATCH_MS = 1000;

export function createFormFiller(): FormFiller {
  /** Only the latest observation can be acted on, and only once. */
  let seen: LastObservation | undefined;
  /** The value that each field read back as after it was set, in this run of the application. */
  let draft = { generation: "", values: new Map<string, Value>() };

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

  function publish(target: Target, snapshot: WindowSnapshot): Report {
    if (snapshot.hasDialog) return { refusal: "dialog" };
    seen = { id: `o${randomBytes(3).toString("hex")}`, target, snapshot, at: Date.now() };
    void watchLock(seen);
    const isKept = ([key, value]: [string, Value]): boolean => valueIn(snapshot, key) === value;
    const holds_draft = draft.generation === snapshot.generation && [...draft.values].every(isKept);
    return { observation: { id: seen.id, controls: snapshot.parts.map(({ control }) => control), holds_draft } };
  }

  async function dispatch(
    { target, snapshot: before }: LastObservation,
    part: WindowElement,
    action: Action,
  ): Promise<Report> {
    const wanted = "text" in action ? action.text : action.checked;
    const after = await inTime(set(part, wanted).then(() => readWindow(target)));
    // A write to a frozen application takes effect when it responds again, so a timeout is never retried.
    if (typeof after === "string" || after.generation !== before.generation) return { effect: "unknown" };
    if (draft.generation !== after.generation) draft = { generation: after.generation, values: new Map() };
    const value = valueIn(after, part.key);
    draft.values.set(part.key, value);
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

async function lookIfUnlocked(target: Target): Promise<WindowSnapshot | Refusal> {
  const [lock, snapshot] = await Promise.all([screenLock(), readWindow(target)]);
  return lock === "locked" ? "locked" : snapshot;
}

/** The element to act on, if the window is now exactly as it was observed. */
function partFor(action: Action, observed: WindowSnapshot, now: WindowSnapshot | Refusal): WindowElement | Refusal {
  if (typeof now === "string") return now;
  if (now.hasDialog) return "dialog";
  if (now.generation !== observed.generation) return "restarted";
  if (now.state !== observed.state) return "changed";
  const part = now.parts.find(({ control }) => control.id === action.element);
  return part?.control.takes === ("text" in action ? "fill" : "tick") ? part : "wrong_element";
}

async function set({ element, control }: WindowElement, value: string | boolean): Promise<void> {
  if (typeof value === "string") await element.setValue(value);
  else if (control.checked !== value) await element.toggle();
}

function inTime<Result>(work: Promise<Result>): Promise<Result | "unresponsive"> {
  const silence = sleep(ANSWER_MS, "unresponsive" as const, { ref: false });
  return Promise.race([work.catch(() => "unresponsive" as const), silence]);
}
