import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const TARGET = { application: "Notes", window: "New post" };

const XVFB = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"];

/** A display and a session bus of its own, on which only what it starts can be seen. */
export async function startDesktop() {
  const folder = mkdtempSync(join(tmpdir(), "longhaul-desktop-"));
  const variables: Record<string, string> = {
    XDG_RUNTIME_DIR: folder,
    DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
    AT_SPI_BUS_ADDRESS: "",
    GDK_BACKEND: "x11",
    GSETTINGS_BACKEND: "memory",
    GIO_USE_VFS: "local",
  };
  const endings: (() => Promise<unknown>)[] = [];
  const python = pythonWithGtk();

  function start(program: string, args: string[]) {
    const { AT_SPI_BUS_ADDRESS, WAYLAND_DISPLAY, NO_AT_BRIDGE, ...env } = { ...process.env, ...variables };
    const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
    const exited = once(child, "exit");
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    function end() {
      child.kill("SIGTERM");
      child.kill("SIGCONT");
      return exited;
    }
    endings.unshift(end);
    return { child, end, nextLine: async (): Promise<string> => (await lines.next()).value };
  }

  variables.DISPLAY = `:${await start("Xvfb", XVFB).nextLine()}`;
  const bus = start("dbus-daemon", ["--session", "--nofork", "--print-address", `--address=unix:dir=${folder}`]);
  variables.DBUS_SESSION_BUS_ADDRESS = await bus.nextLine();

  async function openForm({ application, window } = TARGET) {
    const { child, end, nextLine } = start(python, [resolve("test/computer/form.py"), application, window]);
    /** Gives what the form itself says that it holds. */
    async function state(order: { dialog?: boolean; freezeOnChange?: boolean } = {}) {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      return JSON.parse(await nextLine());
    }
    await state();
    return { state, close: end, thaw: () => child.kill("SIGCONT") };
  }

  return {
    variables,
    openForm,
    async lock() {
      const saver = start(python, [resolve("test/computer/screen-saver.py")]);
      await saver.nextLine();
      return { noticed: saver.nextLine, unlock: saver.end };
    },
    /** As a person would, through the X server: clicks the form's first field and types. */
    type(text: string) {
      const env = { ...process.env, ...variables };
      execFileSync("xdotool", ["mousemove", "20", "10", "click", "1", "type", text], { env });
    },
    async close() {
      for (const end of endings) await end();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function pythonWithGtk() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "python3"));
  const python = candidates.find((program) => spawnSync(program, ["-c", "import gi"]).status === 0);
  if (!python) throw new Error("These tests need a python3 with PyGObject on PATH. See .ci/tools.sh.");
  return python;
}
