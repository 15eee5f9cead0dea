import { utimesSync } from "node:fs";
import type { Gap, TurnChanges } from "../../protocol/index.ts";
import { survey } from "../snapshots/named.ts";
import { foldersAbove, type Key, keyOf } from "../snapshots/names.ts";
import { statsOf } from "../snapshots/observe.ts";
import { laneOf, type SessionScope, storeOf } from "../snapshots/places.ts";
import type { Found } from "../snapshots/scan.ts";
import { capture, diff, type Snapshot } from "../snapshots/snapshot.ts";
import type { Transition } from "../snapshots/state.ts";
import { openTracker, type Tracker } from "../snapshots/tracker.ts";
import { type Author, authorOf, type Moment, type Writer } from "./author.ts";
import { awaitClaim, type Claim } from "./claims.ts";
import { cleanIfDue } from "./clean.ts";
import { explains, followCommits } from "./git-commands.ts";
import { type JournalId, journalPath, type OpenJournal, openJournal, readJournal } from "./journal.ts";
import { describeJournal } from "./net-change.ts";
import { buildOutputIn } from "./output.ts";
import { recoverCrashed } from "./recovery.ts";
import { markEditedRenames } from "./renames.ts";
import {
  compareParts,
  findRepository,
  followRepository,
  type Parts,
  REPOSITORY,
  type Repository,
} from "./repository.ts";

export type RecordingOptions = SessionScope & {
  turnId: string;
  backgroundRunning?: () => boolean;
  /** Real paths of the folders that the person added to the workspace. */
  addedFolders?: () => string[];
  /** Cuts the turn's first checkpoint short. The later ones are needed even after a stop. */
  signal?: AbortSignal;
};

/** All paths are real and absolute, and need not exist yet. */
export type WriteCall = Naming & {
  callId: string;
  /** All that a tool changes. A call without them is a command, which may change anything. */
  paths?: string[];
};

export type Naming = {
  /** The files and folders that a command is known to overwrite, create, move or remove. */
  targets?: string[];
  /** What a command hands to programs whose effect is unknown. */
  mentions?: string[];
  /** The mentions that it is expected to change, as with `--fix`. */
  altered?: string[];
  /** The subcommand of each of its git calls that writes. */
  git?: string[];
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
  #journal?: OpenJournal;
  #running = new Map<WriteCall, Writer>();
  /** What each running call names outside the checkpoint, as it was before the call. */
  #loose = new Map<Writer, { before: Snapshot; isWhole: boolean }>();
  readonly #repository?: {
    place: Repository;
    read: ReturnType<typeof followRepository>;
    newCommits(): number;
    parts?: Parts;
  };
  /** An added folder keeps its place here, so that its files keep their keys. */
  #added: string[] = [];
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
    const place = findRepository(options.workspace);
    this.#repository = place && {
      place,
      read: followRepository(place, tracker.site.objects),
      newCommits: followCommits(place),
    };
  }

  /** Takes the checkpoint from before the turn's first write. */
  static async start(options: RecordingOptions): Promise<Recording> {
    await recoverCrashed(options);
    const claim = await awaitClaim(storeOf(options), { sessionId: options.sessionId, id: options.turnId });
    let tracker: Tracker | undefined;
    let recording: Recording | undefined;
    try {
      tracker = await openTracker(options, options.addedFolders?.() ?? [], (key) => recording?.noteTouch(key));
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
    const journal = this.#journal ?? (await this.#openJournal());
    const writer = this.#writerOf(call);
    const paused = Date.now() - this.#periodStart > Math.max(LONG_PAUSE.ms, LONG_PAUSE.scans * this.#tracker.scanMs());
    let quiet = await this.#endPeriod(writer.keys);
    if (paused && this.#running.size === 0) {
      await this.#findMissed();
      quiet = false;
    }
    if (!writer.keys && (await this.#tracker.take(this.#added, this.#options.signal))) {
      await this.#endPeriod();
      await this.#noteCheckpoint(journal);
      quiet = false;
    }
    if (await this.#saveNamed(writer)) quiet = false;
    // A look takes time, and what the person does meanwhile must not fall to the call.
    for (let round = 0; !quiet && round < MOST_CATCH_UPS; round++) quiet = await this.#endPeriod();
    if (!writer.keys) await this.#lookAtRepository();

    const outside = call.paths?.filter((path) => this.#keyOf(path) === undefined) ?? [];
    for (const path of outside) journal.append({ note: "gap", gap: { path, why: "outside" } });
    writer.since = Date.now();
    this.#noteRunning([...this.#running.values(), writer]);
    this.#running.set(call, writer);
    this.#commandSinceScan ||= !writer.keys;
  }

  async leave(call: WriteCall): Promise<void> {
    const writer = this.#running.get(call);
    if (!writer) return;
    const moment = this.#moment();
    try {
      await this.#endPeriod(writer.keys, writer);
      await this.#recordLoose(writer);
      if (!writer.keys) await this.#lookAtRepository(moment);
    } finally {
      this.#running.delete(call);
      this.#loose.delete(writer);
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
    await cleanIfDue(this.#store, this.#tracker.site.objects.added).catch(() => {});
    const journal = readJournal(this.#store, this.#id);
    return journal && describeJournal(journal);
  }

  async #openJournal(): Promise<OpenJournal> {
    const journal = openJournal(this.#store, this.#id);
    try {
      await this.#noteCheckpoint(journal);
    } catch (error) {
      journal.close();
      throw error;
    }
    this.#journal = journal;
    return journal;
  }

  async #noteCheckpoint(journal: OpenJournal): Promise<void> {
    const tree = await this.#tracker.save();
    const lane = laneOf(this.#options);
    journal.append({ note: "turn", at: Date.now(), tree, gaps: this.gaps(), ...this.#tracker.reach(), lane });
  }

  #keyOf(path: string): Key | undefined {
    return keyOf(this.#options.workspace, path, this.#added);
  }

  #writerOf({ callId, paths, targets = [], mentions = [], altered = [], git }: WriteCall): Writer {
    const { workspace, addedFolders } = this.#options;
    for (const folder of addedFolders?.() ?? []) if (this.#keyOf(folder) === undefined) this.#added.push(folder);
    if (paths) return { callId, keys: paths.flatMap((path) => this.#keyOf(path) || []) };
    const keysOf = (list: string[]): Key[] => list.flatMap((path) => this.#keyOf(path) ?? []);
    const named = { targets: keysOf(targets), mentions: keysOf(mentions), altered: keysOf(altered), git };
    return { callId, ...named, fresh: [...named.targets, ...named.mentions].filter((key) => !statsOf(workspace, key)) };
  }

  /** Of a folder that is only mentioned, such as a data set's, nothing more is saved than usual. */
  #surveyNamed({ keys = [], targets = [], mentions = [], fresh = [] }: Writer): ReturnType<typeof survey> {
    const isFolder = (key: Key): boolean => statsOf(this.#options.workspace, key)?.isDirectory() ?? false;
    const files = mentions.filter((key) => fresh.includes(key) || !isFolder(key));
    return survey(this.#options, this.#added, [...keys, ...targets, ...files]);
  }

  /** True if there was anything that the checkpoint did not hold. */
  async #saveNamed(writer: Writer): Promise<boolean> {
    const { keys, large, gaps } = await this.#surveyNamed(writer);
    const insisted = await this.#tracker.insistOn(large, this.#options.signal);
    // A command can destroy a file without naming it.
    const unnamed = writer.keys ? [] : await this.#tracker.saveLarge(this.#options.signal);
    const loose = await this.#captureLoose(keys, (key) => !this.#tracker.covers(key));
    const isWhole = gaps.every(({ why }) => why === "large");
    if (loose.size > 0) this.#loose.set(writer, { before: loose, isWhole });
    const states = [...insisted, ...unnamed, ...loose];
    if (states.length > 0) this.#journal?.append({ note: "saved", states });
    return states.length > 0;
  }

  /** Captures named paths that the checkpoint leaves out, with such folders above them, since the call may make those. */
  #captureLoose(keys: Key[], isLoose: (key: Key) => boolean): Promise<Snapshot> {
    const loose = keys.filter((key) => key !== "" && isLoose(key));
    const above = loose.flatMap(foldersAbove).filter(isLoose);
    return capture({ ...this.#tracker.site, crowded: undefined }, new Set([...loose, ...above]));
  }

  async #recordLoose(writer: Writer): Promise<void> {
    const { before, isWhole } = this.#loose.get(writer) ?? {};
    if (!before) return;
    const { covers } = this.#tracker;
    const at = Date.now();
    // What could not be listed before the call would only seem new.
    const keys = [...before.keys(), ...(isWhole ? (await this.#surveyNamed(writer)).keys : [])];
    const changes = diff(before, await this.#captureLoose(keys, (key) => before.has(key) || !covers(key)));
    const moment = { running: [writer], background: false, at };
    const steps = changes.map((change) => ({ ...change, ...authorOf(change, moment), since: writer.since ?? at, at }));
    if (steps.length > 0) this.#journal?.append({ note: "steps", steps });
  }

  /** What changed while no command ran is someone else's, and is not recorded. */
  async #lookAtRepository(moment = this.#moment()): Promise<void> {
    const repository = this.#repository;
    const parts = repository?.read();
    if (!repository || !parts) return;
    const before = moment.running.some(({ keys }) => !keys) ? repository.parts : undefined;
    repository.parts = parts;
    const commits = repository.newCommits();
    const change = before && (await compareParts(repository.place, this.#tracker.site.objects, before, parts));
    if (change) {
      const { by } = authorOf({ key: REPOSITORY, from: "folder -", to: "folder -" }, moment);
      const since = Math.min(...moment.running.map(({ since = moment.at }) => since));
      const subcommands = moment.running.flatMap(({ git = [] }) => git);
      const meanwhile = by === "meanwhile" && !explains(subcommands, change, commits);
      const step = { ...change, meanwhile, since, at: Date.now() };
      this.#journal?.append({ note: "repository", step });
    }
    this.#journal?.append({ note: "parts", parts });
  }

  #moment(): Moment {
    return { running: [...this.#running.values()], background: this.#background, at: Date.now() };
  }

  /** Records what has changed since the last look. True if nothing was touched. */
  async #endPeriod(keys?: Key[], ended?: Writer): Promise<boolean> {
    const backgroundNow = this.#options.backgroundRunning?.() ?? false;
    const moment = { ...this.#moment(), background: this.#background || backgroundNow };
    const afterwards = { ...moment, running: moment.running.filter((writer) => writer !== ended) };
    const muddled = this.#muddled;
    this.#muddled = true;
    const { now, quiet } = await this.#tracker.lookAtTouched(keys);
    if (moment.background || muddled || moment.running.some((writer) => !writer.keys)) this.#commandsUntil = now;
    const isUnnamed = (change: Transition): boolean => authorOf(change, moment).by === "meanwhile";
    const output = await buildOutputIn(this.#options.workspace, this.#tracker.found.filter(isUnnamed));
    this.#record((change) => {
      const author = authorOf(change, moment);
      // It changed again while we looked, after its call had ended.
      const late = change.ctime > now && change.to !== "absent" && authorOf(change, afterwards).by !== author.by;
      if (muddled || late) return { by: "unclear" };
      return output.has(change.key) ? { ...author, by: "command" } : author;
    });
    [this.#muddled, this.#background, this.#periodStart] = [false, backgroundNow, moment.at];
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
    const loose = [...this.#loose.values()];
    const own = found.filter(({ key }) => !loose.some(({ before }) => before.has(key)));
    const steps = own.map((change) => ({
      key: change.key,
      from: change.from,
      to: change.to,
      ...judge(change),
      ...period,
    }));
    this.#journal?.append({ note: "steps", steps: markEditedRenames(this.#tracker.site.objects, steps) });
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
