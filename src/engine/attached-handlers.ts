import type { Goals } from "../goals/index.ts";
import {
  type Attached,
  attachCodex,
  attachedAs,
  attachWorker,
  automationPrompt,
  bind,
  callerOf,
  claim,
  complete,
  detach,
  findThreads,
  mcpSetup,
  nextTodo,
  statusOf,
  submit,
  viewOf,
} from "../goals/index.ts";
import { maskAnywhere, maskStrings } from "../policy/index.ts";
import type { CheckedInputOf } from "../protocol/index.ts";
import { english, Failure, t, UNANSWERED } from "../protocol/index.ts";
import { messageOf } from "../session/index.ts";
import { withoutKeys } from "../system/index.ts";
import type { AttachedService } from "./attached.ts";
import { changing } from "./goals/changing.ts";
import type { GoalService } from "./goals/service.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

type Parts = Pick<Sessions, "home"> & { goals: GoalService; attached: AttachedService };

export function attachedHandlers(parts: Parts): Handlers<"attach/" | "bridge/" | "work/"> {
  return { ...personHandlers(parts), ...hostHandlers(parts) };
}

const SHOWN_MESSAGES = 150;

function personHandlers(parts: Parts): Handlers<"attach/"> {
  const { open, ifAny, change } = parts.attached;
  const attached = async (id: string): Promise<Attached> => attachedAs(await open(), id);

  return {
    // It waits its turn, so that it leaves out the attachment of a goal that has just been deleted.
    "attach/list": async () => ((await ifAny()) ? change(async (all) => [...all.open.values()].map(viewOf)) : []),
    "attach/discover": async (input) => (await findThreads(await open(), input)).map(({ descriptor }) => descriptor),
    "attach/codex": (input) => changing(parts, input.goal, () => change((all) => attachCodex(all, input)).then(viewOf)),
    "attach/worker": (input) =>
      changing(parts, input.goal, () => change((all) => attachWorker(all, input)).then(viewOf)),
    async "attach/detach"(input) {
      const { goal } = (await attached(input.attachment)).attachment;
      await changing(parts, goal, () => change((all) => detach(all, input)));
    },
    async "attach/open"({ attachment }) {
      const { host } = await attached(attachment);
      host.pump();
      const shown = host.deliveries
        .all()
        .filter(({ state }, index, all) => UNANSWERED.includes(state) || index >= all.length - SHOWN_MESSAGES);
      const { problem } = host.state();
      return { messages: shown.map(messageOf), problem: problem && english(problem), i18n: problem };
    },
    async "attach/send"({ attachment, text, expires_seconds, ...options }) {
      const { session, host } = await attached(attachment);
      const earlier = host.deliveries.all().find(({ key }) => key === options.key);
      if (earlier && earlier.text !== withoutKeys(text)) {
        throw new Failure("bad_input", t("attached.key_reused"));
      }
      const expires_at = Date.now() + expires_seconds * 1000;
      const { id } = earlier ?? session.send(text, host.admit({ ...options, expires_at }));
      return messageOf(host.deliveries.get(id));
    },
    "attach/interrupt": async ({ attachment }) => (await attached(attachment)).host.interrupt(),
    "attach/resume": async ({ attachment }) => (await attached(attachment)).host.resume(),
    async "attach/decide"({ attachment, message, decision }) {
      const { host } = await attached(attachment);
      host.deliveries.decide(message, decision);
      host.pump();
    },
    async "attach/automation"(input) {
      const { attachment } = await attached(input.attachment);
      return { prompt: automationPrompt(attachment), setup: mcpSetup(attachment, parts.home) };
    },
  };
}

type Caller = CheckedInputOf<"work/status">;

function hostHandlers({ attached: { open } }: Parts): Handlers<"bridge/" | "work/"> {
  const worker = async (caller: Caller): Promise<Attached> => callerOf(await open(), caller);

  async function goalsFor(caller: Caller): Promise<Goals> {
    await worker(caller);
    return (await open()).goals;
  }

  return {
    async "bridge/bind"(input) {
      const own = await worker(input);
      bind((await open()).store, own, input);
      return viewOf(own);
    },
    "bridge/claim": async (input, { gone }) => claim(await worker(input), input, gone),
    "bridge/complete": async (input) => complete(await worker(input), masked(input)),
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
