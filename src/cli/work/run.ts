import type { Done, SessionEvent, Summary } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import {
  driverOf,
  latestSession,
  openSession,
  type Run,
  readMeta,
  realWorkspace,
  runUntilIdle,
  type Session,
  sessionFolder,
  type TurnOptions,
  withTotals,
} from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { EXIT, exitStatusOf } from "../exit.ts";
import { stopOnSignals } from "../signals.ts";
import { hasTerminal, tell } from "../terminal.ts";
import { changeIn, settingsAfter } from "./choice.ts";
import { keepHeapSmall } from "./heap.ts";
import type { Answer } from "./output-schema.ts";
import { createProgress, describeEnd } from "./progress.ts";
import { chosenSession, GO_AHEAD, hasPlan, readImage, rulesIn, type SessionOptions } from "./session-options.ts";
import { promptFrom } from "./stdin.ts";
import { createSummaryCollector, describeSummary } from "./summary.ts";

type Options = SessionOptions & { yes?: boolean; json?: boolean; image?: string[]; outputSchema?: string };

export async function run(options: Options, ...words: string[]): Promise<number> {
  const images = options.image && (await Promise.all(options.image.map(readImage))).flat();
  const schema =
    options.outputSchema === undefined
      ? undefined
      : await (await import("./output-schema.ts")).loadOutputSchema(options.outputSchema);
  const rules = rulesIn(options);
  const workspace = realWorkspace(options.workspace);
  const scope = { workspace, home: homeFolder() };
  const id = options.continue ? latestSession(scope, { own: true }) : options.session;
  const change = changeIn(options);
  const { config, model } = await settingsAfter(scope.home, id ? readMeta(sessionFolder(scope, id)) : options, change);
  const settings = { model, config: { ...config, maxSteps: options.maxSteps ?? config.maxSteps } };
  const prompt = await promptFrom(words, scope, settings, options.json);

  // With a schema, standard output holds the answer alone.
  const print = options.json ? printJson : createProgress(schema ? process.stderr : process.stdout);
  // Scripts take the session's id from the first line, so what happens as it opens comes after that.
  const early: SessionEvent[] = [];
  let show = (event: SessionEvent): void => void early.push(event);
  const closing = createSummaryCollector();
  const session: Session = await openSession({
    workspace,
    id: await chosenSession(scope, id, options.runtime),
    lane: options.lane,
    driverOf,
    person: hasTerminal() ? (await import("./person.ts")).terminalPerson(() => session.stop()) : undefined,
    onEvent(event) {
      show(event);
      closing.watch(event);
      if (event.type === "trace" && event.trace.event === "llm_response") keepHeapSmall();
    },
  });

  try {
    const interrupted = stopOnSignals();
    if (options.json) printJson({ type: "session", id: session.id, folder: session.folder });
    show = print;
    for (const event of early) print(event);
    if (options.mode) session.setMode(options.mode);
    session.choose(change);
    const turnOptions = (): TurnOptions => ({ settings, rules, allowWrites: options.yes });
    const runWith = (input: Run["input"]): Promise<Done | undefined> =>
      runUntilIdle(session, { input, resume: !input, turnOptions, background: "await", signal: interrupted });
    let done = await runWith({ text: schema ? `${prompt}\n\n${schema.instruction}` : prompt, images });
    if (!done) return EXIT.interrupted;
    while (!options.json && hasTerminal() && "failure" in done && done.failure.code === "bad_model") {
      const { replaceRefused } = await import("./refused-model.ts");
      const other = await replaceRefused(scope.home, settings.model, done.failure);
      if (!other) break;
      session.choose({ effort: null });
      settings.model = other;
      const again: Done | undefined = await runWith(undefined);
      if (!again) return EXIT.interrupted;
      done = withTotals(done, again);
    }
    let answer: Answer | undefined;
    if (schema) ({ done, answer } = await schema.settle(session, done, runWith));
    else if (hasPlan(session, done) && !options.json && (await acceptsPlan())) {
      const accepted = await runWith({ text: GO_AHEAD, accepts_plan: true });
      if (accepted) done = withTotals(done, accepted);
    }
    if (answer && "json" in answer) printAnswer(answer.json, options);
    const summary = closing.summary(session);
    if (options.json) printJson({ type: "summary", summary });
    if (!options.json || "failure" in done)
      tell(`\n${[describeSummary(summary), describeEnd(done, session.id, summary.cost)].filter(Boolean).join("\n")}`);
    if ("failure" in done && done.failure.code === "bad_model")
      tell(await (await import("./refused-model.ts")).howToReplace(settings.model));
    if (session.meta().lane && !options.json)
      tell(
        `It worked in a copy, and your folder is unchanged. Next: longhaul diff, apply or discard --session ${session.id}`,
      );
    if (hasPlan(session, done) && !options.json)
      tell(`To accept the plan: longhaul run --session ${session.id} --mode ask --yes "${GO_AHEAD}"`);
    if (interrupted.aborted) return EXIT.interrupted;
    if (answer && "problem" in answer)
      throw new Failure("provider", `The answer still does not fit ${options.outputSchema}: ${answer.problem}.`);
    return exitStatusOf(done);
  } finally {
    await session.close();
  }
}

function printJson(
  event: SessionEvent | { type: "session"; id: string; folder: string } | { type: "summary"; summary: Summary },
): void {
  // Events come in bursts, and each write wakes the reader. A burst goes out as one.
  if (!process.stdout.writableCorked) {
    process.stdout.cork();
    process.nextTick(() => process.stdout.uncork());
  }
  process.stdout.write(`${JSON.stringify(event)}\n`);
}

function printAnswer(json: string, options: Options): void {
  // In valid JSON a line can break only between values.
  const line = json.replace(/[\r\n]\s*/g, "");
  process.stdout.write(options.json ? `{"type":"answer","value":${line}}\n` : `${line}\n`);
}

async function acceptsPlan(): Promise<boolean> {
  return (await import("../ask.ts")).confirm("\nAccept this plan and go on, with the turn allowed?");
}
