import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Server } from "node:net";
import { Failure, t } from "../../protocol/index.ts";
import { findProgram } from "../../system/index.ts";

export type Address = { host: string; port: number };

/** A Linux network namespace with nothing but a loopback. It lasts until it is closed, and takes no process to keep. */
export type Namespace = {
  /** Turns a command line of bubblewrap into one that makes its sandbox in here. */
  enter(bubblewrap: [string, ...string[]]): [string, ...string[]];
  /** Servers of this process that listen in there. An address that cannot be had there gives none. */
  listen(addresses: Address[]): Promise<(Server | undefined)[]>;
  close(): void;
};

/** Runs in the namespace. A socket stays in the network where it was made, whichever process it is then handed to. */
const LISTENER = `
const handOver = (address, index) => new Promise((done) => {
  const server = require("node:net").createServer().on("error", done);
  server.listen(address, () => process.send(index, server, () => server.close(done)));
});
process.once("message", async (addresses) => {
  for (const [index, address] of addresses.entries()) await handOver(address, index);
  process.send("done");
});
// Stays until the last socket has been taken.
process.channel.ref();`;

export async function openNamespace(): Promise<Namespace> {
  const files = await createNamespaces();
  // Named by our own descriptors: the id of a process that has gone could be another's by now.
  const [user, net] = files.map((file) => `/proc/${process.pid}/fd/${file}`);
  const nsenter = findProgram("nsenter") ?? "nsenter";
  const options = [`--user=${user}`, `--net=${net}`, "--preserve-credentials", "--"];
  const identity = ["--unshare-user", "--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];

  async function listen(addresses: Address[]): Promise<(Server | undefined)[]> {
    const child = spawn(nsenter, [...options, process.execPath, "-e", LISTENER], {
      cwd: "/",
      env: { ELECTRON_RUN_AS_NODE: "1", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const servers: (Server | undefined)[] = addresses.map(() => undefined);
    await until(child, (done) => {
      child.on("spawn", () => child.send(addresses, () => {}));
      child.on("message", (index, server) => {
        if (typeof index === "number") servers[index] = server as Server;
        else done(child.disconnect());
      });
    });
    return servers;
  }

  return {
    enter: ([program, ...args]) => [nsenter, ...options, program, ...identity, ...args],
    listen,
    close() {
      for (const file of files.splice(0)) closeSync(file);
    },
  };
}

/** Gives descriptors of a user namespace and of the network that it owns. We are root in it, to listen on low ports. */
async function createNamespaces(): Promise<number[]> {
  const options = ["--unshare-user", "--unshare-net", "--uid", "0", "--gid", "0", "--cap-drop", "ALL"];
  const holder = ["--ro-bind", "/", "/", "/bin/sh", "-c", "echo $$; read _"];
  const child = spawn(findProgram("bwrap") ?? "bwrap", [...options, ...holder], { cwd: "/", env: {} });
  try {
    const pid = await until<Buffer>(child, (done) => child.stdout.once("data", done));
    return ["user", "net"].map((kind) => openSync(`/proc/${Number(pid)}/ns/${kind}`, "r"));
  } finally {
    child.stdin.destroy();
  }
}

/** Rejects, with the child's own words, if it ends before `watch` is done. */
function until<T>(child: ChildProcess, watch: (done: (result: T) => void) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    let words = "";
    const fail = (cause: string): void => reject(new Failure("unavailable", t("goal.no_private_network", { cause })));
    child.stderr?.on("data", (chunk) => (words += chunk));
    child.on("error", ({ message }) => fail(message));
    child.on("close", (code) => fail(words.trim() || `${child.spawnfile} exited with ${code}`));
    watch(resolve);
  });
}
