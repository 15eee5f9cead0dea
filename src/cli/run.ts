import { latestSession, realWorkspace } from "../agent/ledger/sessions.ts";
import { openSession, type Session } from "../agent/session.ts";
import type { SessionEvent } from "../protocol/events.ts";
import { Failure } from "../protocol/failure.ts";
import { homeFolder } from "../system/home.ts";
import { loadSettings } from "../system/settings.ts";
import { EXIT, exitStatusOf } from "./exit.ts";
import { createProgress, describeEnd } from "./progress.ts";
import { tell } from "./terminal.ts";

type Options = {
  workspace: string;
  session?: string;
  continue?: boolean;
  yes?: boolean;
  json?: boolean;
  maxSteps?: number;
};

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export async function run(options: Options, ...words: string[]): Promise<number> {
  const prompt = words.join(" ");
  if (!prompt.trim()) throw new Failure("bad_input", "The prompt is empty. Say what to do.");
  const workspace = realWorkspace(options.workspace);
  const { config, model } = await loadSettings(homeFolder());
  const settings = { model, config: { ...config, maxSteps: options.maxSteps ?? config.maxSteps } };

  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  const session: Session = await openSession({
    workspace,
    id: options.continue ? latestSession(workspace) : options.session,
    person: hasTerminal ? (await import("./person.ts")).terminalPerson(() => session.stop()) : undefined,
    onEvent: options.json ? printJson : createProgress(),
  });

  try {
    stopOnSignals(session);
    if (options.json) printJson({ type: "session", id: session.id, folder: session.folder });
    session.send(prompt);
    const done = await session.run({ settings, allowWrites: options.yes });
    if (!options.json || "failure" in done) tell(describeEnd(done, session.id));
    return exitStatusOf(done);
  } finally {
    await session.close();
  }
}

function printJson(event: SessionEvent | { type: "session"; id: string; folder: string }): void {
  process.stdout.write(`${JSON.stringify(event)}\n`);
}

/** The first signal stops the turn in good order. A second does not wait: the ledgers can bear it. */
function stopOnSignals(session: Session): void {
  let signalled = false;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      if (signalled) process.exit(EXIT.interrupted);
      signalled = true;
      session.stop();
    });
  }
}
