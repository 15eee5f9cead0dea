import { randomUUID } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { CHECK_SCRIPT, setGoal } from "../goals/support.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, drips, type Script, stalls, startModel } from "../support/model.ts";
import { setUpCodex } from "./codex-host.ts";

export const ASKS_FIRST = { approvalPolicy: "on-request", sandbox: "read-only" };

export const escalates = (cmd: string) =>
  calls("exec_command", { cmd, sandbox_permissions: "require_escalated", justification: "It must write" });

/** Words that stream and never end. */
export const hangs = (text: string) => stalls(drips(text, 1));

/** A Codex home that is the only one that engines of this test know. Its model is not Longhaul's. */
export async function startCodexHome(script: Script = []) {
  const model = await startModel(script);
  const home = scratchFolder();
  const codex = setUpCodex(home, model.url);
  vi.stubEnv("CODEX_HOME", home);
  onTestFinished(async () => {
    await Promise.all([codex.close(), model.close()]);
    vi.unstubAllEnvs();
  });
  return { ...codex, home, model };
}

/** A goal beside a Codex home. A script's first reply goes to the owner's first message. */
export async function setStage(script: Script = [], draft: object = {}) {
  const codex = await startCodexHome(script);
  const todos = [{ text: "Write the answer", check: "sh check.sh" }];
  const app = await setGoal({ todos, ...draft }, { files: { "check.sh": CHECK_SCRIPT } });
  let attachment = "";

  const stage = {
    ...{ codex, app },
    get attachment() {
      return attachment;
    },
    discover: (server?: object) => app.api["attach/discover"]({ goal: app.goal, server }),
    async attach(server?: object) {
      const [{ ref }] = await stage.discover(server);
      const view = await app.api["attach/codex"]({ goal: app.goal, ref, server });
      attachment = view.id;
      return view;
    },
    open: () => app.api["attach/open"]({ attachment }),
    transcript: async () => (await app.api["history/page"]({ session: attachment })).messages,
    view: async () => (await app.api["attach/list"]({}))[0],
    send: (text: string, more: object = {}) => app.api["attach/send"]({ attachment, text, key: randomUUID(), ...more }),
    /** The message, once it is in that state. */
    async becomes({ id }: { id: string }, state: string) {
      const fits = ({ message }) => message.id === id && message.state === state;
      return (await app.client.next("attached_message", fits)).message;
    },
    ask: async (text: string, more: object = {}) => stage.becomes(await stage.send(text, more), "completed"),
    streams: (word: string) => app.client.next("delta", ({ text }) => text.includes(word)),
    goesStale: () => app.client.next("attachment", ({ view }) => view.lifecycle === "stale"),
  };
  return stage;
}

/** The same, with a thread of a shared Codex server attached to the goal's agent. */
export async function setAttached(script: Script = [], threadOptions: object = {}) {
  const stage = await setStage(script);
  const owner = await stage.codex.shared();
  const thread = await owner.thread(stage.app.workspace, threadOptions);
  await stage.attach();
  return Object.assign(stage, { owner, thread });
}
