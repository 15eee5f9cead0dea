// A scripted ACP agent. It keeps its state in the folder that AGENT_STATE names: `script.json` lists the steps for each
// prompt, and `heard.jsonl` gets every request. AGENT_FAULT makes it fail before any prompt.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const { AGENT_STATE: state, AGENT_FAULT: fault } = process.env;
const heard = join(state, "heard.jsonl");
const awaited = new Map();
let session;
let callCount = 0;

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (body) => send({ method: "session/update", params: { sessionId: session.sessionId, update: body } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });

function request(method, params) {
  const id = awaited.size;
  send({ id, method, params: { sessionId: session.sessionId, ...params } });
  return new Promise((resolve) => awaited.set(id, resolve));
}

async function isAllowed(toolCall) {
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
  const { result } = await request("session/request_permission", { toolCall, options });
  return result.outcome.optionId === "allow_once";
}

/** False if the call was refused. */
async function run({ run: command, asks, edit }) {
  const what = edit ? { kind: "edit", locations: [{ path: edit }] } : { kind: "execute", rawInput: { command } };
  const call = { toolCallId: `call-${callCount++}`, title: "work", ...what };
  update({ sessionUpdate: "tool_call", ...call, status: asks ? "pending" : "in_progress" });
  if (asks && !(await isAllowed(call))) return false;
  const child = spawn("bash", ["-c", `exec 2>&1; ${command}`]);
  const text = Buffer.concat(await child.stdout.toArray()).toString();
  const content = [{ type: "content", content: { type: "text", text } }];
  update({ sessionUpdate: "tool_call_update", toolCallId: call.toolCallId, status: "completed", content });
  return true;
}

async function useTool({ tool: name, input }) {
  update({ sessionUpdate: "tool_call", toolCallId: name, title: `mcp__longhaul__${name}`, status: "in_progress" });
  const [{ command, args }] = session.mcpServers;
  const server = spawn(command, args);
  const lines = createInterface(server.stdout);
  const initialize = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "agent", version: "1" } };
  for (const [method, params] of Object.entries({ initialize, "tools/call": { name, arguments: input } })) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    await once(lines, "line");
  }
  server.stdin.end();
}

async function prompt() {
  const count = readFileSync(heard, "utf8").split('"session/prompt"').length - 1;
  const steps = JSON.parse(readFileSync(join(state, "script.json"), "utf8"))[count - 1] ?? [{ say: "Done." }];
  for (const step of steps) {
    if (step.say) say(step.say);
    if (step.update) update(step.update);
    if (step.request) say(JSON.stringify((await request(step.request, step.params)).error?.code));
    if (step.tool) await useTool(step);
    if (step.run && !(await run(step))) break;
    if (step.error) throw step.error;
    if (step.hang) await new Promise(() => {});
    if (step.crash) {
      console.error(step.crash);
      process.exit(3);
    }
  }
  return { stopReason: "end_turn", usage: { inputTokens: 100, outputTokens: 20, totalTokens: 120 } };
}

const methods = {
  initialize: () => ({ protocolVersion: fault === "newer" ? 7 : 1, agentCapabilities: { loadSession: true } }),
  "session/new"(params) {
    if (fault === "logged_out") throw { code: -32000, message: "Authentication required" };
    session = { ...params, sessionId: `s${process.hrtime.bigint()}` };
    appendFileSync(join(state, session.sessionId), "");
    return { sessionId: session.sessionId };
  },
  "session/load"(params) {
    if (!existsSync(join(state, params.sessionId))) throw { code: -32002, message: "No such session" };
    session = params;
    say("Replayed history.");
    return {};
  },
  "session/prompt": prompt,
};

console.log("A banner that is no message");
createInterface(process.stdin)
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { id, method, params, ...answer } = JSON.parse(line);
    if (!method) return awaited.get(id)?.(answer);
    appendFileSync(heard, `${line}\n`);
    if (id === undefined || fault === "mute") return;
    try {
      send({ id, result: await methods[method](params) });
    } catch (error) {
      send({ id, error });
    }
  });
