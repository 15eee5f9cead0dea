import { randomUUID } from "node:crypto";
import type { Approval, Need, NeedRequest } from "../protocol/index.ts";
import { Failure } from "../protocol/index.ts";
import type { Person } from "../session/index.ts";
import { withoutKeys } from "../system/index.ts";
import type { Bus } from "./bus.ts";
import type { Handlers } from "./handlers.ts";

type Replies = { approval: Approval; question: string };

/** The one list of all that waits for the person. Nothing on it times out. */
export type Needs = {
  list(): Need[];
  waitsFor(session: string): boolean;
  /** Puts a session's approvals and questions on the list. */
  personFor(session: string): Person;
  /** False if it no longer waits. */
  reply<Kind extends keyof Replies>(id: string, kind: Kind, reply: Replies[Kind]): boolean;
};

export function createNeeds(bus: Bus, onChange: (session: string) => void): Needs {
  const waiting = new Map<string, { need: Need; resolve(reply: unknown): void }>();
  const list = (): Need[] => [...waiting.values()].map(({ need }) => need);

  function withdraw({ id, session }: Need): void {
    if (!waiting.delete(id)) return;
    bus.publish({ type: "need_settled", id });
    onChange(session);
  }

  async function ask<Reply>(session: string, request: NeedRequest, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const need: Need = { id: randomUUID(), session, at: Date.now(), ...request };
    const settled = new AbortController();
    try {
      return await new Promise<Reply>((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason), { signal: settled.signal });
        waiting.set(need.id, { need, resolve });
        bus.publish({ type: "need", need });
        onChange(session);
      });
    } finally {
      settled.abort();
      withdraw(need);
    }
  }

  return {
    list,
    waitsFor: (session) => list().some((need) => need.session === session),
    personFor: (session) => ({
      approve: (request, signal) => ask(session, { kind: "approval", request }, signal),
      answer: (question, signal) => ask(session, { kind: "question", question }, signal),
    }),
    reply(id, kind, reply) {
      const entry = waiting.get(id);
      if (!entry) return false;
      if (entry.need.kind !== kind)
        throw new Failure("bad_input", `That is no ${kind}: its kind is ${entry.need.kind}.`);
      withdraw(entry.need);
      entry.resolve(reply);
      return true;
    },
  };
}

export function needHandlers(needs: Needs): Handlers<"need/"> {
  return {
    "need/list": needs.list,
    "need/approve": ({ need, allow, always, note = "" }) =>
      needs.reply(need, "approval", allow ? { allow, always } : { allow, note: withoutKeys(note.trim()) || undefined }),
    "need/answer": ({ need, text }) => needs.reply(need, "question", text),
  };
}
