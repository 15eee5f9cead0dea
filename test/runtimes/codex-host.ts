import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { codexCommand, codexConfig } from "../../bench/race/codex.ts";

// The real Codex in a home folder of its own, and the client of the person who owns it. The benchmark uses it too.

export function setUpCodex(home: string, modelUrl: string) {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "config.toml"), codexConfig(modelUrl));
  const socket = join(home, "app-server-control", "app-server-control.sock");
  const stops: (() => Promise<unknown>)[] = [];

  function launch(...args: string[]) {
    const env = { PATH: process.env.PATH, HOME: home, CODEX_HOME: home, MOCK_API_KEY: "mock" };
    const [node, ...argv] = [...codexCommand(), "app-server", ...args];
    const child = spawn(node, argv, { env, detached: true, stdio: ["pipe", "pipe", "pipe"] });
    // The launcher's child holds the pipe too, so this waits for both.
    const ended = once(child, "close");
    child.stdout.resume();
    child.stderr.resume();
    const isRunning = () => child.exitCode === null && child.signalCode === null;
    function kill() {
      if (isRunning()) process.kill(-Number(child.pid), "SIGKILL");
      return ended;
    }
    stops.push(kill);
    return { child, ended, kill, isRunning };
  }

  async function serve(server: ReturnType<typeof launch>, dial: () => WebSocket) {
    const line = await firstOpen(dial, server.isRunning);
    const owner = await ownerOver((frame) => line.send(frame), line);
    return { ...server, ...owner };
  }

  return {
    socket,
    configure: (toml: string) => appendFileSync(join(home, "config.toml"), `\n${toml}\n`),
    /** As the daemon that plain `codex` starts. */
    shared: () =>
      serve(
        launch("--listen", "unix://"),
        () => new WebSocket("ws://localhost/", { createConnection: () => connect(socket) }),
      ),
    /** On a port that the system chooses. */
    async onPort(tokenFile: string, token: string) {
      const server = launch(
        "--listen",
        "ws://127.0.0.1:0",
        "--ws-auth",
        "capability-token",
        "--ws-token-file",
        tokenFile,
      );
      const url = await announcedAddress(server.child.stderr);
      const dial = () => new WebSocket(url, { headers: { authorization: `Bearer ${token}` } });
      return { ...(await serve(server, dial)), url };
    },
    /** As the Codex App does, on standard input and output. */
    async private() {
      const server = launch();
      const lines = new EventEmitter();
      createInterface({ input: server.child.stdout }).on("line", (line) => lines.emit("message", line));
      return { ...server, ...(await ownerOver((frame) => server.child.stdin.write(`${frame}\n`), lines)) };
    },
    close: () => Promise.all(stops.map((stop) => stop())),
  };
}

function announcedAddress(input: NodeJS.ReadableStream) {
  return new Promise<string>((resolve) => {
    createInterface({ input }).on("line", (line) => {
      const [url] = /ws:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line) ?? [];
      if (url) resolve(url);
    });
  });
}

async function firstOpen(dial: () => WebSocket, isRunning: () => boolean) {
  while (isRunning()) {
    const line = dial();
    const [error] = await once(line, "open").catch((error) => [error]);
    if (!error) return line.on("error", () => {});
    await sleep(25);
  }
  throw new Error("Codex ended before it listened.");
}

async function ownerOver(send: (frame: string) => unknown, line: EventEmitter) {
  const heard = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  let lastId = 0;
  line.on("message", (data) => {
    heard.push({ ...JSON.parse(String(data)), at: performance.now() });
    arrivals.emit("frame");
  });

  /** The earliest such frame, past or to come, that no earlier call took. */
  async function take(fits) {
    for (;;) {
      const frame = heard.find((one) => !one.taken && fits(one));
      if (frame) return Object.assign(frame, { taken: true });
      await once(arrivals, "frame");
    }
  }

  async function call(method: string, params: object = {}) {
    const id = ++lastId;
    send(JSON.stringify({ id, method, params }));
    const { result, error } = await take((frame) => frame.id === id && !frame.method);
    if (error) throw new Error(error.message);
    return result;
  }

  const next = (method: string) => take((frame) => frame.method === method);
  const begin = (threadId: string, text: string) => call("turn/start", { threadId, input: [{ type: "text", text }] });

  async function say(threadId: string, text: string) {
    const { turn } = await begin(threadId, text);
    return (await take(({ method, params }) => method === "turn/completed" && params.turn.id === turn.id)).params.turn;
  }

  await call("initialize", { clientInfo: { name: "owner", version: "1" }, capabilities: { experimentalApi: true } });
  send(JSON.stringify({ method: "initialized" }));
  return {
    ...{ heard, call, next, begin, say },
    answer: (id: number, result: object) => send(JSON.stringify({ id, result })),
    loaded: async () => (await call("thread/loaded/list")).data,
    /** Has the thread start the MCP server in the settings. A turn would begin without one that is slow. */
    async loadTools(threadId: string) {
      await call("config/mcpServer/reload", null);
      await call("mcpServer/tool/call", { threadId, server: "longhaul", tool: "goal_status", arguments: {} });
    },
    /** A thread that has had one turn. */
    async thread(cwd: string, options: object = {}, words = "Hello from the terminal") {
      const { thread } = await call("thread/start", { cwd, ...options });
      await say(thread.id, words);
      return thread.id as string;
    },
    /** What the person's side said in each turn, oldest first. */
    async turns(threadId: string) {
      const { data } = await call("thread/turns/list", { threadId, itemsView: "full" });
      const said = (turn) =>
        turn.items.filter(({ type }) => type === "userMessage").map(({ content }) => content[0].text);
      return data.reverse().map(said);
    },
  };
}
