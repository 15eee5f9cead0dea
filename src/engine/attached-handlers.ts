import { maskAnywhere, maskStrings } from "../agent/secrets/secrets.ts";
import { attachCodex, attachWorker, callerLine, detach, findThreads, lineOf } from "../control/attached/attachments.ts";
import { automationPrompt, mcpSetup } from "../control/attached/automation.ts";
import { bind, claim, complete } from "../control/attached/bridge.ts";
import type { Line } from "../control/attached/line.ts";
import { messageOf } from "../control/attached/queue.ts";
import { nextTodo, submit } from "../control/attached/work.ts";
import type { Goals } from "../control/goals/goals.ts";
import { statusOf } from "../control/goals/kernel/views.ts";
import type { CheckedInputOf } from "../protocol/methods.ts";
import type { Core } from "./core.ts";
import { changing } from "./goals/changing.ts";
import type { Handlers } from "./handlers.ts";

export function attachedHandlers(core: Core): Handlers<"attach/" | "bridge/" | "work/"> {
  return { ...personHandlers(core), ...hostHandlers(core) };
}

function personHandlers(core: Core): Handlers<"attach/"> {
  const { open, ifAny } = core.attached;
  const line = async (attachment: string): Promise<Line> => lineOf(await open(), attachment);

  return {
    "attach/list": async () => [...((await ifAny())?.lines.values() ?? [])].map(({ view }) => view()),
    "attach/discover": async (input) => (await findThreads(await open(), input)).map(({ descriptor }) => descriptor),
    "attach/codex": (input) => changing(core, input.goal, async () => (await attachCodex(await open(), input)).view()),
    "attach/worker": (input) =>
      changing(core, input.goal, async () => (await attachWorker(await open(), input)).view()),
    async "attach/detach"(input) {
      const { goal } = (await line(input.attachment)).attachment;
      await changing(core, goal, async () => detach(await open(), input));
    },
    "attach/open": async ({ attachment }) => ({ ...(await line(attachment)).conversation(), seq: core.bus.seq() }),
    async "attach/send"({ attachment, expires_seconds, ...draft }) {
      const expires_at = Date.now() + expires_seconds * 1000;
      return messageOf((await line(attachment)).send({ ...draft, expires_at }));
    },
    "attach/interrupt": async ({ attachment }) => (await line(attachment)).interrupt(),
    "attach/resume": async ({ attachment }) => (await line(attachment)).resume(),
    "attach/decide": async ({ attachment, message, decision }) => (await line(attachment)).decide(message, decision),
    async "attach/automation"(input) {
      const { attachment } = await line(input.attachment);
      return { prompt: automationPrompt(attachment), setup: mcpSetup(attachment, core.home) };
    },
  };
}

type Caller = CheckedInputOf<"work/status">;

function hostHandlers({ attached: { open } }: Core): Handlers<"bridge/" | "work/"> {
  const line = async (caller: Caller): Promise<Line> => callerLine(await open(), caller);

  async function goalsFor(caller: Caller): Promise<Goals> {
    await line(caller);
    return (await open()).goals;
  }

  return {
    async "bridge/bind"(input) {
      const own = await line(input);
      bind((await open()).store, own, input);
      return own.view();
    },
    "bridge/claim": async (input, { gone }) => claim(await line(input), input, gone),
    "bridge/complete": async (input) => complete(await line(input), masked(input)),
    async "work/status"(input) {
      const { store, supervisor } = await goalsFor(input);
      return statusOf(store, input.goal, supervisor.supervises(input.goal), Date.now());
    },
    "work/next": async (input, { gone }) => nextTodo(await goalsFor(input), input, gone),
    "work/submit": async (input, { gone }) => submit(await goalsFor(input), masked(input), gone),
  };
}

/** A host reads files that Longhaul does not mask, and what it writes here is stored and shown. */
function masked<Input>(input: Input): Input {
  return maskStrings(input, maskAnywhere);
}
