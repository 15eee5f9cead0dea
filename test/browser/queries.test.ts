import { EventEmitter, once } from "node:events";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { type BrowserScene, openWindow } from "../support/browser.ts";

async function withGoal(scene: BrowserScene = {}) {
  const window = await openWindow(scene);
  const { api, page, workspace } = window;
  const { id: goal } = await api["goal/create"]({ objective: "Ship it", workspace });
  return {
    ...window,
    open: () => page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click(),
    addTodo: (text: string) => api["todo/add"]({ goal, text }),
    sees: (text: string) => page.getByRole("main").getByText(text, { exact: true }).waitFor({ state: "attached" }),
  };
}

/** Records the page's calls of one method. While "answer" has a listener, it gets a function that passes the answer on. */
async function tap(page: Page, method: string) {
  const calls: string[] = [];
  const frames = new EventEmitter();
  await page.routeWebSocket(/\/socket/, (socket) => {
    const engine = socket.connectToServer();
    socket.onMessage((frame) => {
      const call = JSON.parse(`${frame}`);
      if (call.method === method) calls.push(call.id);
      engine.send(frame);
    });
    engine.onMessage((frame) => {
      const { id, event } = JSON.parse(`${frame}`);
      const held = calls.includes(id) && frames.emit("answer", () => socket.send(frame));
      if (!held) socket.send(frame);
      if (event) frames.emit(event.type);
    });
  });
  await page.reload();
  return { calls, frames };
}

test("a change during a screen's first call is shown, at the cost of one more call", async () => {
  const { page, open, addTodo, sees } = await withGoal();
  const { calls, frames } = await tap(page, "goal/status");
  const answered = once(frames, "answer");
  await open();
  const [release] = await answered;

  for (const text of ["First", "Second", "Third"]) await Promise.all([once(frames, "goal"), addTodo(text)]);
  expect(calls).toHaveLength(1);
  release();
  await sees("Third");
  expect(calls).toHaveLength(2);
});

test("a burst of events causes at most ten calls a second, and its last change is shown", async () => {
  const { page, api, open, addTodo, sees } = await withGoal();
  const { id: todo } = await addTodo("Version 0");
  const [{ id: goal }] = await api["goal/list"]({});
  const { calls } = await tap(page, "goal/status");
  await open();
  await sees("Version 0");

  const [before, start] = [calls.length, Date.now()];
  for (let version = 1; version <= 100; version++) await api["todo/edit"]({ goal, todo, text: `Version ${version}` });
  await sees("Version 100");
  expect(calls.length - before).toBeLessThanOrEqual((Date.now() - start) / 100 + 1);
});

test("after a dropped connection, the lists and the open screen show what happened meanwhile", async () => {
  const { page, api, workspace, open, addTodo, sees, dropConnection } = await withGoal({ flaky: true });
  await addTodo("Before");
  await open();
  await sees("Before");

  await dropConnection(async () => {
    await addTodo("Meanwhile");
    await api["goal/create"]({ objective: "Newer", workspace });
    await api["preferences/set"]({ theme: "dark" });
  });
  await sees("Meanwhile");
  await page.getByRole("navigation").getByRole("button", { name: "Newer" }).waitFor();
  await page.locator("html[data-theme=dark]").waitFor();
});
