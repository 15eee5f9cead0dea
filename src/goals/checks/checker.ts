import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { type CheckRun, type Grant, t } from "../../protocol/index.ts";
import { createShell, type Shell, sandboxAvailable } from "../../session/index.ts";
import { loadConfig } from "../../system/index.ts";
import { type Lane, proposeSetup, takeLane } from "../../workspace/index.ts";
import { type Context, goalFolder, outputPath, ownerOf } from "../context.ts";
import { hasWork } from "../kernel/decide.ts";
import { journal } from "../kernel/journal.ts";
import type { Attempt, Checked, Proof, Result, Version } from "../kernel/records.ts";
import { goalOf, type Store } from "../kernel/store.ts";
import { createGuard } from "./guard.ts";
import { rulesOf } from "./rules.ts";
import { runCheck } from "./run.ts";

/** Runs one attempt's checks, and notes each run in its journal. Each method gives nothing if it was stopped. */
export type Checker = {
  /**
   * Runs `line` on a version in a clean lane, or without one in the folder itself. A pass is never repeated. A failure is,
   * since its cause may lie outside the files, unless `any` result will do.
   */
  check(line: string, version: Version | undefined, reuse?: "pass" | "any"): Promise<Proof | undefined>;
  /** Installs the dependencies of a lane or of the folder, if there is a line for that. */
  setUp(lane?: Lane): Promise<Checked | undefined>;
  isStopped(): boolean;
  close(): Promise<void>;
};

const MOST_RUNS_NOTED = 100;

type LaneProof = Proof & Pick<Result, "left">;

export function resultOf(store: Store, goal: string, line: string, version: Version): Result | undefined {
  return store.results.first("goal = ? AND line = ? AND version = ?", goal, line, keyOf(version));
}

function keyOf({ snapshot, commit = "" }: Version): string {
  return snapshot + commit;
}

type Options = {
  /** Without one nothing is noted. */
  attempt?: Attempt;
  /** The caller's, which saves starting one in place. */
  folderShell?: () => Shell;
  /** The one on offer, for a run before it is given. */
  grant?: Grant;
};

export function createChecker(
  context: Context,
  id: string,
  signal: AbortSignal,
  { attempt, folderShell, grant }: Options = {},
): Checker {
  const { store, home, neighbours } = context;
  const runs: CheckRun[] = [...(attempt?.runs ?? [])].map((run) => ({ ended_at: run.began_at, ...run }));
  const shells = new Map<string | undefined, Shell>();

  function shellFor(lane: Lane | undefined): Shell {
    if (!lane && folderShell) return folderShell();
    const shell = shells.get(lane?.path) ?? createShell({ workdir: goalOf(store, id).workspace, home });
    shells.set(lane?.path, shell);
    return shell;
  }

  function note(): void {
    if (attempt) journal(store, attempt, { runs: runs.slice(-MOST_RUNS_NOTED) });
    context.announce(id);
  }

  async function run(
    kind: CheckRun["kind"],
    line: string,
    lane?: Lane,
    offline?: boolean,
  ): Promise<Checked | undefined> {
    const goal = { ...goalOf(store, id), ...(grant && { grant }) };
    const shell = shellFor(lane);
    const noted: CheckRun = { kind, line, began_at: Date.now() };
    runs.push(noted);
    note();
    const ran = await runCheck(line, { goal, shell, config: await loadConfig(home), signal, lane, offline });
    Object.assign(noted, { ended_at: Date.now(), status: ran?.result.status });
    note();
    if (!ran) return undefined;
    const log = randomBytes(16).toString("hex");
    mkdirSync(goalFolder(home, id), { recursive: true, mode: 0o700 });
    writeFileSync(outputPath(home, id, log), ran.output, { mode: 0o600 });
    return { ...ran.result, line, log };
  }

  async function setUp(lane?: Lane): Promise<Checked | undefined> {
    const { setup, workspace } = goalOf(store, id);
    const line = setup === undefined ? proposeSetup(lane?.path ?? workspace) : setup;
    return line ? run("setup", line, lane) : undefined;
  }

  /** The check, with a watch on the protected files. */
  async function prove(line: string, lane?: Lane, offline?: boolean): Promise<Proof | undefined> {
    const goal = goalOf(store, id);
    const workspace = lane?.path ?? goal.workspace;
    const guard = createGuard({ workspace: goal.workspace, home }, id, workspace);
    const baseline = (!lane && attempt?.baseline) || (await guard.takeBaseline(rulesOf(store, goal), ["."]));
    await guard.dropCompiled(Object.keys(baseline.protected));
    const touched = guard.watch(baseline);
    const checked = await run("check", line, lane, offline);
    const tampered = await touched();
    return checked && { checked, tampered };
  }

  async function proveInLane(line: string, version: Version, offline?: boolean): Promise<LaneProof | undefined> {
    const lane = await takeLane(ownerOf(context, id));
    let installed: Checked | undefined;
    async function setup(): Promise<void> {
      installed = await setUp(lane);
      if (signal.aborted || (installed && installed.status !== "passed")) throw new Error("Not installed.");
    }
    try {
      await lane.bring(version.snapshot, {
        commit: version.commit ?? goalOf(store, id).work?.git?.head,
        setup,
        signal,
      });
      const proof = await prove(line, lane, offline);
      const mayBeLast = proof?.checked.status === "passed" && !hasWork(store, id, attempt?.todo);
      return proof && { ...proof, left: mayBeLast ? (await lane.capture()).snapshot : undefined };
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!installed || installed.status === "passed") throw error;
      return {
        checked: { ...installed, line, ending: t("check.no_setup", { cause: installed.ending }) },
        tampered: [],
      };
    } finally {
      await lane.release();
    }
  }

  /**
   * Lanes share the machine's ports. A check that fails beside another lane's server is tried on a loopback of its own,
   * where there is one, and then once more when those servers have ended.
   */
  async function proveUndisturbed(line: string, version: Version): Promise<LaneProof | undefined> {
    const { workspace, check_minutes, grant: given } = goalOf(store, id);
    if ((grant ?? given)?.network !== "open") return proveInLane(line, version);
    async function occupying(): Promise<{ proof?: LaneProof; disturbed: boolean }> {
      const stay = neighbours.occupy(workspace);
      return { proof: await proveInLane(line, version).finally(stay.end), disturbed: stay.hadCompany };
    }
    const first = await occupying();
    if (first.proof?.checked.status !== "failed" || !first.disturbed) return first.proof;
    const alone = (await sandboxAvailable()) ? await proveInLane(line, version, true) : undefined;
    if (alone?.checked.status === "passed") return alone;
    await neighbours.vacancy(
      workspace,
      AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(check_minutes * 60_000))]),
    );
    return signal.aborted ? undefined : (await occupying()).proof;
  }

  return {
    setUp,
    isStopped: () => signal.aborted,
    async check(line, version, reuse = "pass") {
      if (signal.aborted) return undefined;
      if (!version) return prove(line);
      const kept = resultOf(store, id, line, version);
      if (kept && (reuse === "any" || kept.checked.status === "passed"))
        return { checked: kept.checked, tampered: [], flaky: kept.flaky };
      const proof = await proveUndisturbed(line, version);
      if (!proof) return undefined;
      const { checked, tampered } = proof;
      const flaky = (kept?.checked.status === "failed" && checked.status === "passed") || undefined;
      if (tampered.length === 0 && !checked.refused?.length)
        store.results.put({ ...proof, flaky, goal: id, line, version: keyOf(version) });
      return { checked, tampered, flaky };
    },
    async close() {
      await Promise.all([...shells.values()].map((shell) => shell.close()));
    },
  };
}
