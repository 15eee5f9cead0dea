import { utimesSync } from "node:fs";
import type { Gap, TurnChanges } from "../../protocol/changes.ts";
import { type Author, authorOf, type Writer } from "./author.ts";
import { awaitClaim, type Claim } from "./claims.ts";
import { cleanIfDue } from "./clean.ts";
import { type JournalId, journalPath, openJournal, readJournal } from "./journal.ts";
import { type Key, keyOf } from "./names.ts";
import { describeJournal } from "./net.ts";
import { type SessionScope, storeOf } from "./places.ts";
import { recoverCrashed } from "./recovery.ts";
import type { Found } from "./scan.ts";
import { openTracker, type Tracker } from "./tracker.ts";

export type RecordingOptions = SessionScope & {
  turnId: string;
  backgroundRunning?: () => boolean;
  /** Real paths of the folders that the person added to the workspace. */
  addedFolders?: () => string[];
  /** Cuts the turn's first checkpoint short. The later ones are needed even after a stop. */
  signal?: AbortSignal;
};

/** All paths are real and absolute, and need not exist yet. */
export type WriteCall = {
  callId: string;
  /** All that a tool changes. A call without them is a command, which may change anything. */
  paths?: string[];
  /** The files and folders that a command is known to overwrite, create, move or remove. */
  targets?: string[];
  /** What a command hands to programs whose effect is unknown. */
  mentions?: string[];
};

/** After a pause this long, and this many times as long as a whole scan, one costs next to nothing. */
const LONG_PAUSE = { ms: 200, scans: 20 };
const MOST_CATCH_UPS = 3;

/**
 * The journal of a running turn. Whenever a call starts or ends it looks at what was touched, so each change falls in
 * a period in which it is known what was running. Its methods are called one at a time.
 */
export class Recording {
  readonly #options: RecordingOptions;
  readonly #store: string;
  readonly #id: JournalId;
  readonly #claim: Claim;
  readonly #tracker: Tracker;
  #journal?: ReturnType<typeof openJournal>;
  #running = new Map<WriteCall, Writer>();
  #touched = new Set<Key>();
  #background = false;
  #periodStart = Date.now();
  /** A look failed, so the next one finds the changes of more than one period. */
  #muddled = false;
  #commandSinceScan = false;
  /** The file system's time when a command, in the background or not, was last known to run. */
  #commandsUntil = 0;

  private constructor(options: RecordingOptions, claim: Claim, tracker: Tracker) {
    this.#options = options;
    this.#store = storeOf(options);
    this.#id = { sessionId: options.sessionId, id: options.turnId };
    this.#claim = claim;
    this.#tracker = tracker;
  }

  /** Takes the checkpoint from before the turn's first write. */
  static async start(options: RecordingOptions): Promise<Recording> {
    await recoverCrashed(options);
    const claim = await awaitClaim(storeOf(options), { sessionId: options.sessionId, id: options.turnId });
    let tracker: Tracker | undefined;
    let recording: Recording | undefined;
    try {
      tracker = await openTracker(options, (key) => recording?.noteTouch(key));
      await tracker.lookAtTouched([], options.signal);
      tracker.found.length = 0;
      recording = new Recording(options, claim, tracker);
      return recording;
    } catch (error) {
      tracker?.stopWatching();
      claim.finish();
      throw error;
    }
  }

  gaps(): Gap[] {
    return this.#tracker.gaps();
  }

  /** Once this returns, all that the call could overwrite is saved. */
  async enter(call: WriteCall): Promise<void> {
    const { workspace } = this.#options;
    const journal = this.#journal ?? (await this.#openJournal());
    const writer = { callId: call.callId, keys: call.paths?.flatMap((path) => keyOf(workspace, path) || []) };
    const paused = Date.now() - this.#periodStart > Math.max(LONG_PAUSE.ms, LONG_PAUSE.scans * this.#tracker.scanMs());
    let quiet = await this.#endPeriod(writer.keys);
    if (paused && this.#running.size === 0) {
      await this.#findMissed();
      quiet = false;
    }
    // A look takes time, and what the person does meanwhile must not fall to the call.
    for (let round = 0; !quiet && round < MOST_CATCH_UPS; round++) quiet = await this.#endPeriod();

    const outside = call.paths?.filter((path) => keyOf(workspace, path) === undefined) ?? [];
    for (const path of outside) journal.append({ note: "gap", gap: { path, why: "outside" } });
    this.#noteRunning([...this.#running.values(), writer]);
    this.#running.set(call, writer);
    this.#commandSinceScan ||= !writer.keys;
  }

  async leave(call: WriteCall): Promise<void> {
    const writer = this.#running.get(call);
    try {
      await this.#endPeriod(writer?.keys, writer);
    } finally {
      this.#running.delete(call);
    }
    this.#noteRunning([...this.#running.values()]);
  }

  /** Takes the checkpoint from after the turn. If that fails, the journal is left open, as by a crash. */
  async finish(): Promise<TurnChanges | undefined> {
    try {
      if (this.#journal) await this.#endPeriod();
      this.#tracker.stopWatching();
      if (this.#journal) await this.#findMissed();
      await this.#tracker.save();
      this.#journal?.append({ note: "end", crashed: false });
      this.#claim.finish();
    } finally {
      this.#tracker.stopWatching();
      this.#journal?.close();
      this.#claim.abandon();
    }
    // The turn is safe whether or not this works, and the next one tries again.
    await cleanIfDue(this.#store, this.#tracker.addedBytes()).catch(() => {});
    const journal = readJournal(this.#store, this.#id);
    return journal && describeJournal(journal, false);
  }

  async #openJournal(): Promise<ReturnType<typeof openJournal>> {
    const tree = await this.#tracker.save();
    const journal = openJournal(this.#store, this.#id);
    try {
      journal.append({ note: "turn", at: Date.now(), tree, gaps: this.gaps() });
    } catch (error) {
      journal.close();
      throw error;
    }
    this.#journal = journal;
    return journal;
  }

  /** Records what has changed since the last look. True if nothing was touched. */
  async #endPeriod(keys?: Key[], ended?: Writer): Promise<boolean> {
    const running = [...this.#running.values()];
    const stillRunning = running.filter((writer) => writer !== ended);
    const backgroundNow = this.#options.backgroundRunning?.() ?? false;
    const background = this.#background || backgroundNow;
    const muddled = this.#muddled;
    const endedAt = Date.now();
    this.#muddled = true;
    const { now, quiet } = await this.#tracker.lookAtTouched(keys);
    if (background || muddled || running.some((writer) => !writer.keys)) this.#commandsUntil = now;
    this.#record((change) => {
      const author = authorOf(change, running, background);
      // It changed again while we looked, after its call had ended.
      const late =
        change.ctime > now && change.to !== "absent" && authorOf(change, stillRunning, background).by !== author.by;
      return muddled || late ? { by: "unclear" } : author;
    });
    [this.#muddled, this.#background, this.#periodStart] = [false, backgroundNow, endedAt];
    return quiet;
  }

  async #findMissed(): Promise<void> {
    await this.#tracker.lookEverywhere();
    this.#record(({ ctime, to }) => {
      // The time of a path that is gone is its folder's, which says nothing of when it went.
      const afterCommands = to !== "absent" && ctime > this.#commandsUntil;
      return { by: this.#background || (this.#commandSinceScan && !afterCommands) ? "unclear" : "other" };
    });
    this.#commandSinceScan = false;
  }

  #record(judge: (change: Found) => Author): void {
    const { found } = this.#tracker;
    if (found.length === 0) return;
    const period = { since: this.#periodStart, at: Date.now() };
    const steps = found.map((change) => ({
      key: change.key,
      from: change.from,
      to: change.to,
      ...judge(change),
      ...period,
    }));
    this.#journal?.append({ note: "steps", steps });
    found.length = 0;
  }

  #noteRunning(writers: Writer[]): void {
    this.#journal?.append({ note: "running", at: Date.now(), writers, background: this.#background });
    this.#touched.clear();
  }

  /** Leaves recovery what it needs to tell a call's changes from those made after a crash. */
  noteTouch(key: Key): void {
    if (this.#running.size === 0) return;
    try {
      if (!this.#touched.has(key)) this.#journal?.append({ note: "touched", key });
      this.#touched.add(key);
      const alive = (Date.now() + 1) / 1000;
      utimesSync(journalPath(this.#store, this.#id), alive, alive);
    } catch {
      // Recovery would only be less sure, and report a conflict.
    }
  }
}
