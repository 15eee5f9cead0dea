import { EventEmitter, once } from "node:events";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";

type Options = { cwd: string; env: Record<string, string | undefined>; columns?: number; rows?: number };

/** A program on a real pseudo-terminal, and the screen that a terminal emulator makes of its output. */
export function openTerminal([program, ...args]: string[], { cwd, env, columns = 80, rows = 24 }: Options) {
  const emulator = new xterm.Terminal({ cols: columns, rows, scrollback: 100_000, allowProposedApi: true });
  const child = spawn(program, args, { cwd, env, cols: columns, rows, name: "xterm-256color" });
  const changes = new EventEmitter().setMaxListeners(0);
  let output = "";
  let hasEnded = false;
  child.onData((data) => {
    output += data;
    emulator.write(data, () => changes.emit("change"));
  });
  emulator.onData((reply) => hasEnded || child.write(reply));
  const status = new Promise<number>((resolve) =>
    child.onExit(({ exitCode }) => {
      hasEnded = true;
      emulator.write("", () => resolve(exitCode));
    }),
  );

  /** With the scrollback. */
  function text() {
    const { active } = emulator.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row)?.translateToString(true));
    return lines.join("\n").trimEnd();
  }

  async function until(holds: () => boolean, what: unknown) {
    const signal = AbortSignal.timeout(20_000);
    while (!holds()) {
      await once(changes, "change", { signal }).catch(() => {
        throw new Error(`The terminal never showed ${what}. It shows:\n${text()}`);
      });
    }
    return text();
  }

  return {
    child,
    emulator,
    status,
    text,
    output: () => output,
    type: (keys: string) => child.write(keys),
    shows: (wanted: string | RegExp) =>
      until(() => (typeof wanted === "string" ? text().includes(wanted) : wanted.test(text())), wanted),
    resize(width: number, height = emulator.rows) {
      emulator.resize(width, height);
      child.resize(width, height);
    },
    async [Symbol.asyncDispose]() {
      if (!hasEnded) child.kill();
      await status;
    },
  };
}
