import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const TARGET = { application: "Notes", window: "New post" };

const XVFB = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"];
const APPLICATIONS = [
  "--dest=org.a11y.atspi.Registry",
  "/org/a11y/atspi/accessible/root",
  "org.a11y.atspi.Accessible.GetChildren",
];

/** `password` adds a password field with that text, a check box that reveals it, and one that is already revealed.
 * `related` adds fields that only a relation ties to their labels. */
type Order = {
  dialog?: boolean;
  freezeOnChange?: boolean;
  password?: string;
  reveal?: boolean;
  title?: string;
  related?: boolean;
  quitOnChange?: boolean;
};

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

  function start(program: string, args: string[], own = {}) {
    const { AT_SPI_BUS_ADDRESS, WAYLAND_DISPLAY, NO_AT_BRIDGE, ...env } = { ...process.env, ...variables, ...own };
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

  function send(...args: string[]) {
    return execFileSync("dbus-send", ["--print-reply=literal", ...args], { env: { ...process.env, ...variables } });
  }

  /** A form joins and leaves the accessibility registry some time after it has started or ended. */
  async function registryLists(count: number) {
    const address = `${send("--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")}`.trim();
    const listed = () => `${send(`--bus=${address}`, ...APPLICATIONS)}`.split("/accessible/root").length - 1;
    while (listed() !== count) await sleep(20);
  }

  const xdotool = (...args: string[]) => `${execFileSync("xdotool", args, { env: { ...process.env, ...variables } })}`;

  let forms = 0;
  async function openForm({ application, window } = TARGET) {
    const { child, end, nextLine } = start(python, [resolve("test/computer/form.py"), application, window]);
    /** Gives what the form itself says that it holds. */
    async function state(order: Order = {}) {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      return JSON.parse(await nextLine());
    }
    await state();
    await registryLists(++forms);
    return { state, close: () => end().then(() => registryLists(--forms)), thaw: () => child.kill("SIGCONT") };
  }

  return {
    variables,
    openForm,
    /** Another application, with a home folder of its own. */
    async open(program: string, args: string[]) {
      const started = start(program, args, { HOME: mkdtempSync(join(folder, "home-")), ACCESSIBILITY_ENABLED: "1" });
      await registryLists(++forms);
      return started;
    },
    /** As a person would, through the X server. */
    xdotool,
    async lock() {
      const saver = start(python, [resolve("test/computer/screen-saver.py")]);
      await saver.nextLine();
      return { noticed: saver.nextLine, unlock: saver.end };
    },
    /** As a person would, through the X server: clicks the form's first field and types. */
    type: (text: string) => void xdotool("mousemove", "20", "10", "click", "1", "type", text),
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
