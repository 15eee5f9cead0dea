import { expect } from "vitest";
import { runs } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { says } from "../support/model.ts";

/** The model runs each prompt as a command, and then says what that printed. */
export async function obeying(files, env = {}) {
  const cli = await startCli(({ messages }) => {
    const last = messages.at(-1);
    return last.role === "tool" ? says(last.content) : runs(/RUN (.*)/s.exec(last.content)[1]);
  }, files);
  const run = (...args) => cli.run(args, { env });
  async function work(line, ...args) {
    const { status, stdout, stderr } = await run("run", "--yes", ...args, `RUN ${line}`);
    expect(status, stderr).toBe(0);
    return { stdout, session: /discard --session (\S+)/.exec(stderr)?.[1] };
  }
  return { ...cli, runWith: cli.run, run, work };
}

export const VIEWS = [
  ["shown at the workspace's path", {}],
  ["at its real path", { LONGHAUL_SANDBOX: "off" }],
];
