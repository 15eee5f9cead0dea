import { existsSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { expect, test } from "vitest";
import { reference } from "../mcp/support.ts";
import { startCli } from "../support/cli.ts";
import { calls, fails, says, stalls, thinking } from "../support/model.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** The built `longhaul acp`, driven by the official client. `choose` gives the id of the option to answer with. */
async function startEditor(cli, { choose = (_request): unknown => "once", capabilities = {}, env = {} } = {}) {
  const { child, ended } = cli.start(["acp"], { keepsInput: true, env });
  const [updates, asked] = [[], []] as Record<string, never>[][];
  const input = Readable.toWeb(child.stdout).pipeThrough(new TextEncoderStream());
  const { agent } = client()
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", async ({ params }) => {
      asked.push(params);
      return { outcome: { outcome: "selected", optionId: await choose(params) } };
    })
    .onRequest("elicitation/create", ({ params }) => ({
      action: "accept",
      content: { choice: params.requestedSchema.properties.choice.enum[1] },
    }))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), input));
  await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: capabilities });
  const place = { cwd: cli.workspace, mcpServers: [] };
  const ofKind = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);

  async function newSession(extra = {}) {
    const state = await agent.request("session/new", { ...place, ...extra });
    const { sessionId } = state;
    const blocks = (parts) => parts.map((part) => (typeof part === "string" ? { type: "text", text: part } : part));
    return {
      ...state,
      prompt: (...parts) => agent.request("session/prompt", { sessionId, prompt: blocks(parts) }),
      set: (configId, value) => agent.request("session/set_config_option", { sessionId, configId, value }),
      cancel: () => agent.notify("session/cancel", { sessionId }),
    };
  }
  const said = (kind = "agent_message_chunk") =>
    ofKind(kind)
      .map(({ content }) => content.text)
      .join("");
  const hangUp = () => child.stdin.end() && ended;
  return { agent, place, asked, ofKind, said, newSession, hangUp };
}

const lastSaid = (cli) => cli.model.requests.at(-1).messages.at(-1).content;

test("a task streams with its diffs and plan, is undone and audited from a terminal, and is replayed", async () => {
  const cli = await startCli(
    [
      thinking("Look first.", calls("read_file", { path: "a.txt" })),
      calls("tasks", { add: [{ text: "Mend it" }] }),
      calls("edit_file", { path: "a.txt", find: "two", replacement: "2" }),
      says("Mended."),
    ],
    { "a.txt": "one\r\ntwo\r\n" },
  );
  const editor = await startEditor(cli);
  const { sessionId, prompt } = await editor.newSession();
  const path = join(cli.workspace, "a.txt");
  const diff = { type: "diff", path, oldText: "one\ntwo\n", newText: "one\n2\n" };

  expect(await prompt("Mend a.txt")).toEqual({ stopReason: "end_turn" });
  expect([editor.said("agent_thought_chunk"), editor.said()]).toEqual(["Look first.", "Mended."]);
  expect(editor.ofKind("tool_call")).toMatchObject([{ kind: "read" }, { kind: "think" }, { locations: [{ path }] }]);
  expect(editor.asked).toMatchObject([{ toolCall: { kind: "edit", content: [diff, {}] } }]);
  expect(editor.ofKind("tool_call_update").at(-1)).toMatchObject({ status: "completed", content: [diff] });
  expect(editor.ofKind("plan")).toMatchObject([{ entries: [{ content: "Mend it", status: "pending" }] }]);
  expect(JSON.stringify(editor.ofKind("available_commands_update"))).toContain("weekly-report");

  expect((await cli.run(["undo", "--yes"])).status).toBe(0);
  expect(cli.read("a.txt")).toBe("one\r\ntwo\r\n");
  expect((await cli.run(["run", "--continue", "Meanwhile"])).status).toBe(0);
  const { status, stdout } = await editor.hangUp();
  expect(status).toBe(0);
  for (const line of stdout.trimEnd().split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");

  const later = await startEditor(cli);
  await later.newSession();
  expect((await later.agent.request("session/list", {})).sessions).toMatchObject([{ sessionId, title: "Mend a.txt" }]);
  await later.agent.request("session/load", { ...later.place, sessionId });
  expect([later.said("user_message_chunk"), later.said()]).toEqual(["Mend a.txtMeanwhile", "Mended.Done."]);
  expect(later.ofKind("tool_call_update").at(-1).content).toEqual([{ ...diff, oldText: "two", newText: "2" }]);
  await later.agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: "Go on" }] });
  expect((await cli.run(["audit", "verify", "--session", sessionId])).stdout).toContain("6 requests rebuilt");
});

test("a yes covers one call, a rule lasts, and a refusal, an unknown option and plan mode run nothing", async () => {
  const touch = (name) => calls("shell", { command: `touch ${name}` });
  const init = (name) => calls("shell", { command: `git init -q ${name}` });
  const cli = await startCli([...["a", "b", "c"].map(touch), init("d"), says("."), init("e"), says("."), touch("f")]);
  const answers = ["once", "deny", "whatever", "always"];
  const editor = await startEditor(cli, { choose: () => answers.shift() });
  const { prompt, set } = await editor.newSession();

  await prompt("Go");
  await prompt("Again");
  await set("mode", "plan");
  await prompt("Plan");

  expect([..."abcdef"].filter((name) => existsSync(join(cli.workspace, name)))).toEqual(["a", "d", "e"]);
  expect(editor.asked).toHaveLength(4);
  await expect(set("mode", "wild")).rejects.toThrow("not one of plan, ask, auto");
});

test("cancel ends a reply, an unanswered request and a prompt that has not begun, and the session goes on", async () => {
  const cli = await startCli([stalls("Hm"), calls("write_file", { path: "a.txt", content: "a" })]);
  const editor = await startEditor(cli, { choose: () => new Promise(() => session.cancel()) });
  const session = await editor.newSession();

  const prompts = [session.prompt("One"), session.prompt("Never sent")];
  await cli.model.received(1);
  await session.cancel();
  expect([...(await Promise.all(prompts)), await session.prompt("Two")]).toEqual(
    Array(3).fill({ stopReason: "cancelled" }),
  );
  expect(await session.prompt("Three")).toEqual({ stopReason: "end_turn" });
  expect(existsSync(join(cli.workspace, "a.txt"))).toBe(false);
  expect(cli.model.bodies.at(-1)).not.toContain("Never sent");
});

test("the model gets the editor's files with secrets masked, its images, its MCP servers and an answer", async () => {
  const question = calls("ask_user", { question: "Which?", options: ["red", "blue"] });
  const cli = await startCli([calls("mcp__editor__echo", { message: "hi" }), question]);
  const editor = await startEditor(cli, { capabilities: { elicitation: { form: {} } } });
  const { prompt } = await editor.newSession({
    mcpServers: [{ name: "editor", ...reference("everything"), env: [] }],
  });
  const uri = (name) => pathToFileURL(join(cli.workspace, name)).href;

  await prompt(
    "Compare ",
    { type: "resource", resource: { uri: uri("a b.js"), text: "password = 'sk-test-canary-91c4'" } },
    " with ",
    { type: "resource_link", uri: uri("c.js"), name: "c.js" },
    ".",
    { type: "image", data: PIXEL, mimeType: "image/png" },
  );

  const [first, second] = cli.model.bodies;
  expect(first).toContain("Compare a b.js with c.js.\\n\\n<attachment from=");
  expect(first).toContain("password = '[masked secret");
  expect(first).toContain(PIXEL);
  expect(second).toContain("Echo: hi");
  expect(lastSaid(cli)).toBe("blue");
});

test("with no model it says how to set one up, and then offers each that is saved", async () => {
  const question = calls("ask_user", { question: "Which?", options: ["red"] });
  const cli = await startCli([question, says("."), fails(401)]);
  const env = { LONGHAUL_BASE_URL: undefined, LONGHAUL_MODEL: undefined };
  const editor = await startEditor(cli, { env });
  const { prompt, set } = await editor.newSession();
  await expect(prompt("Lost")).rejects.toMatchObject({ code: -32000, message: expect.stringContaining("model set") });

  for (const name of ["big", "small"])
    await cli.run(["model", "set", "--name", name, "--model", name, "--base-url", cli.model.url], { env });
  expect((await set("model", "big")).configOptions[1]).toMatchObject({ currentValue: "big", options: [{}, {}] });
  await prompt("Go");

  expect(cli.model.requests[0].model).toBe("big");
  // This editor has no forms, so the question stands in the conversation.
  expect([editor.said(), editor.asked]).toEqual([expect.stringContaining("Which?\n- red"), []]);
  await expect(prompt("Again")).rejects.toMatchObject({ data: { code: "bad_key" } });
});
