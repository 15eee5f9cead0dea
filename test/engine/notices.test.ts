import { expect, test } from "vitest";
import type { ClientEvent } from "../../src/protocol/engine-events.ts";
import { createNoticer } from "../../src/protocol/notices.ts";
import { startApp } from "../support/engine.ts";
import { calls, fails, says, stalls } from "../support/model.ts";

const writes = (path: string) => [calls("write_file", { path, content: "x" }), says("All done.")];

function noticesIn(events: ClientEvent[]) {
  const noticeOf = createNoticer([]);
  return events.flatMap((event) => noticeOf(event) ?? []);
}

test("a goal notifies when its check passes, and not when an attempt's turn ends", async () => {
  const { api, workspace, events, next } = await startApp({ script: [...writes("wrong"), ...writes("right")] });
  const { id: goal } = await api["goal/create"]({ objective: "Ship it", workspace, check: "cat right" });
  await api["goal/grant"]({ goal });
  await api["goal/start"]({ goal });
  const finished = await next("goal", ({ goal }) => goal.state === "finished");

  expect(finished.goal.attempts).toBe(2);
  expect(noticesIn([...events, finished])).toMatchObject([
    { kind: "goal_finished", title: "Ship it", subject: { goal } },
  ]);
  expect(createNoticer([finished.goal])(finished)).toBeUndefined();
});

test("a goal notifies when it needs the person", async () => {
  const { api, workspace, events, next } = await startApp({ script: writes("wrong") });
  const draft = { objective: "Ship it", workspace, check: "cat right", budget: { attempts: 1 } };
  const { id: goal } = await api["goal/create"](draft);
  await api["goal/grant"]({ goal });
  await api["goal/start"]({ goal });
  await next("need");

  expect(noticesIn(events)).toMatchObject([{ kind: "gate", title: "Ship it", subject: { goal } }]);
});

test("a session notifies once its queue is worked off or it fails, and not when it is stopped", async () => {
  const script = [stalls("Hm"), says("One."), says("Two."), says("Three."), fails(401)];
  const { api, session, send, turn, reaches, events, model } = await startApp({ script });
  await send(session, "first");
  await model.received(1);
  await send(session, "second", "queue");
  await send(session, "third", "queue");
  await api["turn/stop"]({ session });
  await api["turn/continue"]({ session });
  await reaches(session, "unread");
  await turn(session, "fourth");

  expect(noticesIn(events).map(({ kind }) => kind)).toEqual(["completed", "halted"]);
});
