import { isInside, unlessAborted } from "../system/index.ts";

/** Keeps the attempts of one engine out of each other's way. */
export type Neighbours = {
  /** Runs `work` while nothing else moves or delivers the goal's tip. */
  withTip<Result>(goal: string, work: () => Promise<Result>): Promise<Result>;
  /**
   * Runs `work` while no other goal writes in the folder, first come first served. A check proves nothing while another
   * agent writes beside it, and a restore could not tell whose change it was undoing. Gives nothing if `signal` aborts first.
   */
  withFolder<Result>(
    workspace: string,
    signal: AbortSignal | undefined,
    work: () => Promise<Result>,
  ): Promise<Result | undefined>;
  /** Notes that something in a lane of the workspace may hold a port. */
  occupy(workspace: string): Stay;
  /** Resolves once nothing occupies the workspace. */
  vacancy(workspace: string, signal: AbortSignal): Promise<void>;
};

export type Stay = { hadCompany: boolean; end(): void };

type Place = { name: string; over: Promise<unknown> };

export function createNeighbours(): Neighbours {
  const [landing, writing, occupants] = [new Set<Place>(), new Set<Place>(), new Set<Place & Stay>()];
  const named = <Each extends Place>(places: Set<Each>, wanted: string): Each[] =>
    [...places].filter(({ name }) => name === wanted);
  const allOver = (places: Place[]): Promise<unknown> => Promise.allSettled(places.map(({ over }) => over));

  function queue<Result>(places: Set<Place>, name: string, over: Promise<Result>): Promise<Result> {
    const place = { name, over };
    places.add(place);
    return over.finally(() => places.delete(place));
  }

  return {
    withTip: (goal, work) => queue(landing, goal, allOver(named(landing, goal)).then(work)),
    withFolder(workspace, signal, work) {
      const ahead = allOver([...writing].filter(({ name }) => isInside(name, workspace) || isInside(workspace, name)));
      const turn = signal ? unlessAborted(ahead, signal) : ahead;
      return queue(
        writing,
        workspace,
        turn.then(() => (signal?.aborted ? undefined : work())),
      );
    },
    occupy(workspace) {
      const others = named(occupants, workspace);
      for (const other of others) other.hadCompany = true;
      let leave = (): void => {};
      const over = new Promise<void>((resolve) => {
        leave = resolve;
      });
      const end = (): void => {
        occupants.delete(stay);
        leave();
      };
      const stay = { name: workspace, over, hadCompany: others.length > 0, end };
      occupants.add(stay);
      return stay;
    },
    async vacancy(workspace, signal) {
      while (!signal.aborted && named(occupants, workspace).length > 0) {
        await unlessAborted(allOver(named(occupants, workspace)), signal);
      }
    },
  };
}
