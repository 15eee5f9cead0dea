import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Api } from "../../src/protocol/methods.ts";
import { scratchFolder } from "../support/folder.ts";
import type { ModelRequest } from "../support/model.ts";

const SERVER = readFileSync(join(import.meta.dirname, "tickets-server.js"), "utf8");

type Fault = "silent" | "forgetful" | "reworded" | "broken";

const OPERATIONS = [
  { id: "list", effect: "read" },
  { id: "create", effect: "write", readback: { tool: "list", contains: "title" } },
  { id: "purge", effect: "read" },
];

/** A ticket tracker, and packages of an extension for it. */
export function setTracker() {
  const file = join(scratchFolder({ tickets: "First\n", "tickets.pids": "" }), "tickets");
  const lines = (path: string) => readFileSync(path, "utf8").split("\n").filter(Boolean);

  function pack(fields: object = {}) {
    const manifest = {
      id: "tracker",
      version: "1.0.0",
      server: { command: process.execPath, args: ["server.mjs"], env: { TICKETS: file } },
      capabilities: [{ id: "tickets", operations: OPERATIONS }],
      ...fields,
    };
    return scratchFolder({ "server.mjs": SERVER, "longhaul-extension.json": JSON.stringify(manifest) });
  }

  async function enable(api: Api, fields: object = {}) {
    const { id } = await api["extension/install"]({ source: pack(fields) });
    return api["extension/enable"]({ extension: id });
  }

  return {
    pack,
    enable,
    async bind(api: Api, goal: string) {
      await enable(api);
      return api["capability/bind"]({ goal, capability: "tickets", operations: ["list", "create"] });
    },
    clear: () => writeFileSync(file, ""),
    tickets: () => lines(file),
    /** Every server that was ever started. */
    pids: () => lines(`${file}.pids`).map(Number),
    becomes: (fault: Fault) => writeFileSync(`${file}.${fault}`, ""),
    recovers: (fault: Fault) => rmSync(`${file}.${fault}`),
  };
}

/** The names of the capabilities' tools that the model was offered. */
export function boundIn({ tools = [] }: ModelRequest) {
  return tools.map((tool) => tool.function.name).filter((name) => name.includes("__"));
}

export function lastResult({ messages }: ModelRequest) {
  return messages.findLast(({ role }) => role === "tool")?.content ?? "";
}
