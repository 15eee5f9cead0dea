import { isatty } from "node:tty";
import { matchesKey } from "@earendil-works/pi-tui";
import { type Done, Failure, MODES, reportOf, type Summary } from "../../protocol/index.ts";
import {
  createMcp,
  latestSession,
  realWorkspace,
  relocateSessions,
  requireCopy,
  sessionFolder,
} from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { busyLine, SPIN_MS } from "../live-area.ts";
import { hasTerminal, oneLine, printable, styled, tell } from "../terminal.ts";
import { changeIn } from "../work/choice.ts";
import { whyEnded } from "../work/progress.ts";
import { GO_AHEAD, hasPlan, type SessionOptions } from "../work/session-options.ts";
import { describeSummary } from "../work/summary.ts";
import type { Chat } from "./commands.ts";
import { createComposer } from "./composer.ts";
import { type Conversation, createConversation, type Listener } from "./conversation.ts";
import { chatPerson } from "./person.ts";
import { createQuestions } from "./questions.ts";
import { createScreen } from "./screen.ts";
import { createStatus } from "./status.ts";
import { createTranscript } from "./transcript.ts";

const MOST_WAITING = 3;

export async function chat(options: SessionOptions, ...words: string[]): Promise<number> {
  if (!hasTerminal() || !isatty(1) || process.env.TERM === "dumb")
    throw new Failure("bad_input", 'chat needs a terminal. In a script or a pipe, use: longhaul run "your task"');
  const scope = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  if (options.continue || options.session) await relocateSessions(scope);
  if (options.lane) await requireCopy(scope);
  const mcp = createMcp(scope);
  const screen = createScreen({ render, onKey });
  const questions = createQuestions(screen, () => composer.input.getText() !== "");
  let transcript = createTranscript(screen);
  let status = createStatus();
  let mayLeave = false;
  let leave = (_status: number): void => {};
  const leaving = new AbortController();
  let planOffer = new AbortController();

  const listener: Listener = {
    person: chatPerson(questions.interrupt, (id) => transcript.markSeen(id)),
    onOpen: (folder) => transcript.catchUp(folder),
    onEvent(event) {
      if (event.type === "trace" && event.trace.event === "turn_start") planOffer.abort();
      transcript.show(event);
      status.watch(event);
      screen.requestRender();
    },
    onIdle,
    onError,
  };
  const session = options.continue ? latestSession(scope, { own: true }) : options.session;
  const app: Chat = {
    scope,
    screen,
    conversation: await createConversation(scope, mcp, { ...options, session, change: changeIn(options) }, listener),
    ask: questions.ask,
    switchTo,
    leaving: leaving.signal,
    quit: () => leave(EXIT.done),
  };
  const composer = createComposer(app, onError);

  function onError(error: unknown): void {
    screen.say(styled("red", printable(reportOf(error).message)));
  }

  /** A new session keeps the mode and the model. Another one has its own. */
  async function switchTo(id?: string): Promise<void> {
    const { workspace, allow, addDir, maxSteps, lane, runtime } = options;
    const { mode, choice = {} } = app.conversation.meta();
    const own = id ? { session: id, change: {} } : { mode, lane, runtime, change: choice };
    const next = await createConversation(scope, mcp, { workspace, allow, addDir, maxSteps, ...own }, listener);
    planOffer.abort();
    await app.conversation.close();
    [transcript, status, app.conversation] = [createTranscript(screen), createStatus(), next];
    screen.print("");
    introduce(next);
  }

  function introduce(conversation: Conversation): void {
    const { id } = conversation.meta();
    screen.print(
      `${styled("bold", "Longhaul")} ${styled("dim", printable(`in ${scope.workspace} · ${id ? `session ${id}` : "new session"}`))}`,
    );
    if (!id) return;
    transcript.catchUp(sessionFolder(scope, id));
    status.read(sessionFolder(scope, id));
  }

  function onIdle(done?: Done, summary?: Summary): void {
    composer.takeBack();
    screen.requestRender();
    if (!done || !summary) return;
    const why = done.reason === "completed" ? undefined : whyEnded(done);
    const next =
      "failure" in done && done.failure.code === "bad_model" ? "/model chooses another." : "/continue goes on.";
    const closing = [describeSummary(summary, "/undo"), why && `${styled("yellow", why)} ${styled("dim", next)}`];
    if (closing.some(Boolean)) screen.say(closing.filter(Boolean).join("\n"));
    if (hasPlan(app.conversation, done)) offerPlan().catch(onError);
  }

  async function offerPlan(): Promise<void> {
    planOffer = new AbortController();
    const options = [
      { label: "Yes, and allow its changes", value: true, words: ["y", "yes"] },
      { label: "No, keep planning", value: false, words: ["n", "no"] },
    ];
    const menu = {
      title: "Go ahead with this plan?",
      options,
      other: { hint: "or say what to change", value: String },
    };
    const answer = await questions.interrupt<boolean | string>(menu, planOffer.signal).catch(() => false);
    if (answer === true) await app.conversation.send({ text: GO_AHEAD, accepts_plan: true });
    else if (answer) composer.submit(answer);
  }

  function stop(): void {
    planOffer.abort();
    app.conversation.stop();
  }

  function onKey(key: string): void {
    const { conversation } = app;
    const { input } = composer;
    const menu = questions.current();
    const wasWarned = mayLeave;
    mayLeave = false;
    questions.noteKey();
    if (matchesKey(key, "ctrl+o")) transcript.unfold();
    else if (matchesKey(key, "ctrl+z") && process.platform !== "win32") {
      screen.lend(async () => process.kill(0, "SIGTSTP")).catch(onError);
    } else if (matchesKey(key, "shift+tab")) {
      const mode = MODES[(MODES.indexOf(conversation.mode()) + 1) % MODES.length];
      // On its way to another mode, auto would let a waiting call run.
      if (!menu) conversation.configure({ mode }).catch(onError).finally(screen.requestRender);
    } else if (menu) {
      if (matchesKey(key, "escape") || matchesKey(key, "ctrl+c")) (menu.leave ?? stop)();
      else menu.onKey(key);
    } else if (matchesKey(key, "escape") && !input.isShowingAutocomplete()) stop();
    else if (matchesKey(key, "ctrl+c")) {
      if (input.getText()) composer.clear();
      else if (wasWarned) app.quit();
      else {
        stop();
        mayLeave = true;
      }
    } else if (matchesKey(key, "ctrl+d") && !input.getText()) app.quit();
    else composer.onKey(key);
  }

  function render(width: number, height: number): string[] {
    const { conversation } = app;
    const since = conversation.runningSince();
    const menu = questions.current();
    composer.input.placeholder = since ? "Enter steers, Tab queues" : "Say what to do, / for commands, @ for files";
    const below = [
      ...(since && !menu ? ["", busyLine(transcript.activity(), since, width, "Esc stops")] : []),
      ...waitingLines(conversation, width),
      ...(menu ? menu.render(width, height) : composer.render(width)),
      mayLeave ? styled("yellow", "  Ctrl+C again to leave") : status.line(conversation, scope.workspace),
    ];
    return [...transcript.preview(width, height - below.length), ...below];
  }

  const left = new Promise<number>((resolve) => {
    leave = resolve;
  });
  // In raw mode Ctrl+C is a key. It is a signal only while a command has the terminal, and is then that command's.
  process.on("SIGINT", () => process.stdin.isRaw && leave(EXIT.interrupted));
  for (const signal of ["SIGTERM", "SIGHUP"]) process.once(signal, () => leave(EXIT.interrupted));
  for (const event of ["end", "error"]) process.stdin.on(event, () => leave(EXIT.interrupted));
  const spinning = setInterval(() => app.conversation.runningSince() && screen.requestRender(), SPIN_MS);

  try {
    introduce(app.conversation);
    screen.start();
    composer.submit(words.join(" "));
    return await left;
  } finally {
    clearInterval(spinning);
    leaving.abort();
    stop();
    const closed = app.conversation.close().finally(mcp.close);
    // The terminal comes back first, so that Ctrl+C can end a close that hangs.
    process.removeAllListeners("SIGINT");
    await Promise.all([screen.close(), closed]);
    const { id } = app.conversation.meta();
    if (id) tell(styled("dim", `\nTo go on: longhaul chat --session ${id}`));
  }
}

function waitingLines(conversation: Conversation, width: number): string[] {
  const waiting =
    conversation
      .open()
      ?.pending()
      .filter(({ author }) => author === "person") ?? [];
  const rows = waiting
    .slice(0, MOST_WAITING)
    .map(({ delivery, text }) => `${delivery === "queue" ? "Queued" : "Next step"}: ${oneLine(text, width)}`);
  if (waiting.length > MOST_WAITING) rows.push(`and ${waiting.length - MOST_WAITING} more`);
  return rows.map((row) => styled("dim", `  ${row}`));
}
