import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BIN, startCli } from "../support/cli.ts";
import { writeLongSession } from "../support/long-session.ts";
import { calls, drips, fails, says, stalls } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";
import { byRole, isSubagent, receiptsIn } from "../support/subagents.ts";
import { openTerminal } from "../support/terminal.ts";

const [ESC, UP, DOWN, SHIFT_TAB] = ["\x1b", "\x1b[A", "\x1b[B", "\x1b[Z"];
const [CTRL_C, CTRL_D, CTRL_O] = ["\x03", "\x04", "\x0f"];
const IDLE = "Say what to do";
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

function open(cli, command, { env = {}, ...size } = {}) {
  const variables = { ...cli.environment, NO_COLOR: undefined, CI: undefined, FORCE_COLOR: undefined, ...env };
  const defined = Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined));
  const terminal = openTerminal(command, { cwd: cli.workspace, env: defined, ...size });
  onTestFinished(terminal[Symbol.asyncDispose]);
  return { ...terminal, idleAfter: (text) => terminal.shows(new RegExp(`${text}[^]*${IDLE}`)) };
}

async function chat(cli, args = [], options = {}) {
  const terminal = open(cli, [process.execPath, BIN, "chat", ...args], options);
  await terminal.shows("context");
  return terminal;
}

const said = (request) => request.messages.filter(({ role }) => role === "user").map(({ content }) => content);
const count = (text, part) => text.split(part).length - 1;

test("a message is sent, approved, shown as a diff, undone, and resumed", async () => {
  const cli = await startCli(
    [
      calls("edit_file", { path: "a.txt", find: "old", replacement: "new" }),
      says("It is **changed**."),
      says("Again."),
    ],
    { "a.txt": "old\n" },
  );
  const first = await chat(cli);
  first.type("Change it\r");
  expect(await first.shows("Allow edit_file?")).toMatch(/-old\n\+new/);
  expect(first.output()).toContain("\x1b[32m+new");
  expect(cli.read("a.txt")).toBe("old\n");
  first.type("\r");
  await first.idleAfter("It is changed.");
  expect(cli.read("a.txt")).toBe("new\n");

  first.type("/diff\r");
  await first.shows(/› \/diff[\s\S]*-old\n\+new/);
  first.type("/undo\r");
  await first.shows("[y/N]");
  first.type("y\r");
  await first.idleAfter("Restored 1 path");
  expect(cli.read("a.txt")).toBe("old\n");
  first.type(CTRL_D);
  expect(await first.status).toBe(0);
  expect(first.text()).toContain(`longhaul chat --session ${basename(sessionFolders(cli)[0])}`);

  const second = await chat(cli);
  second.type("/resume\r");
  await second.shows(/1\. .*Change it/);
  second.type("\r");
  await second.shows(/› Change it.*edit_file a.txt.*It is changed/s);
  second.type("More\r");
  await second.idleAfter("Again.");
  expect(said(cli.model.requests[2])).toEqual([
    expect.stringContaining("Change it"),
    expect.stringContaining("a.txt"),
    "More",
  ]);
  expect(sessionFolders(cli)).toHaveLength(1);
  expect((await cli.run(["audit", "verify"])).status).toBe(0);
});

test("Enter steers the running turn, and Tab queues a turn of its own", async () => {
  const cli = await startCli(async (_, index) => {
    if (index > 0) return says(`Answer ${index}.`);
    terminal.type("afterwards\tuse tabs\r");
    await terminal.shows(/Queued: afterwards\n.*Next step: use tabs/);
    return calls("list_dir", { path: "." });
  });
  const terminal = await chat(cli);
  terminal.type("Go\r");
  await terminal.idleAfter("Answer 2.");
  expect(cli.model.requests.map((request) => said(request).slice(1))).toEqual([
    [],
    ["use tabs"],
    ["use tabs", "afterwards"],
  ]);
});

test("Esc stops the turn, keeps its words, and gives back what was waiting", async () => {
  const cli = await startCli([stalls("Half a thought"), says("The rest.")]);
  const terminal = await chat(cli, ["Go"]);
  await terminal.shows("Half a thought");
  terminal.type("not this\r");
  await terminal.shows("Next step: not this");
  terminal.type(ESC);
  expect(count(await terminal.shows(/Stopped.*› not this/s), "Half a thought")).toBe(1);
  terminal.type(`${CTRL_C}/continue\r`);
  await terminal.idleAfter("The rest.");
  expect(cli.model.bodies[1]).not.toContain("not this");
});

test("keys typed as an approval arrives stay in the message, and a sentence denies with its words", async () => {
  const cli = await startCli(async (_, index) => {
    if (index > 0) return says("Understood.");
    terminal.type("y");
    await terminal.shows("› y");
    return calls("shell", { command: "touch made.txt" });
  });
  const terminal = await chat(cli);
  terminal.type("Go\r");
  await terminal.shows("Allow shell?");
  terminal.type("actually, use another name\r");
  await terminal.shows(/Understood.*› y\n/s);
  expect(existsSync(join(cli.workspace, "made.txt"))).toBe(false);
  expect(cli.model.requests[1].messages.at(-1).content).toContain("actually, use another name");
});

test("a rule is saved, a question is answered, and a long output unfolds", async () => {
  const cli = await startCli([
    calls("shell", { command: "git init -q" }),
    calls("ask_user", { question: "Which colour?", options: ["red", "blue"] }),
    calls("shell", { command: "seq 101 130" }),
  ]);
  const terminal = await chat(cli, ["Go"]);
  await terminal.shows("2. Always allow git init");
  terminal.type("2\r");
  await terminal.shows("2. blue");
  terminal.type(`${DOWN}\r`);
  expect(await terminal.idleAfter("Done.")).not.toContain("115\n");
  expect(cli.model.requests[2].messages.at(-1).content).toContain("blue");
  expect((await cli.run(["policy", "rules"])).stdout).toContain("git init");
  terminal.type(CTRL_O);
  await terminal.shows("114\n115\n116");
});

test("an accepted plan may change files, and Shift+Tab sets the mode", async () => {
  const cli = await startCli([says("1. Write it."), calls("write_file", { path: "a.txt", content: "x" })]);
  const terminal = await chat(cli);
  terminal.type(SHIFT_TAB);
  await terminal.shows("auto · ");
  terminal.type(SHIFT_TAB);
  await terminal.shows("plan · ");
  terminal.type("Go\r");
  await terminal.shows("Go ahead with this plan?");
  terminal.type("\r");
  expect(await terminal.idleAfter("Done.")).toContain("ask · ");
  expect(cli.read("a.txt")).toBe("x");
});

test("pastes, new lines, files, images and skills reach the model, and Up finds them in the next chat", async () => {
  const cli = await startCli([], {
    "src/parser.ts": "",
    "my shot.png": PNG,
    ".agents/skills/greet/SKILL.md": "---\nname: greet\ndescription: Says hello\n---\nBe very polite.",
  });
  const terminal = await chat(cli);
  terminal.type("\x1b[200~one\r二\x1b[201~\nsee @pars");
  await terminal.shows("→ src/parser.ts");
  terminal.type("\tmy\\ shot.png");
  await terminal.shows("Attached: my shot.png");
  terminal.type("\r");
  await terminal.idleAfter("Done.");
  expect(cli.model.bodies[0]).toContain(JSON.stringify("one\n二\nsee @src/parser.ts my\\ shot.png").slice(1, -1));
  expect(cli.model.bodies[0]).toContain(PNG.toString("base64"));

  terminal.type("/gre");
  await terminal.shows("Says hello");
  terminal.type("\tAda\r");
  await terminal.idleAfter("› /greet Ada[^]*Done.");
  expect(cli.model.bodies[1]).toContain("Be very polite.");
  terminal.type("/nothing here\r");
  await terminal.shows(/no command or skill.*› \/nothing here/s);
  expect(cli.model.requests).toHaveLength(2);

  const next = await chat(cli);
  next.type(UP);
  await next.shows("› /greet Ada");
});

test("a list of completions that lags behind the keys never takes the place of the message", async () => {
  const cli = await startCli();
  const terminal = await chat(cli);
  terminal.type("/");
  await terminal.shows("→ model");
  terminal.type("\x7fFix it\r");
  await terminal.idleAfter("Done.");
  expect(said(cli.model.requests[0])).toEqual([expect.stringContaining("Fix it")]);
});

test("/goal runs a goal, with a live line for its agent", async () => {
  const cli = await startCli(
    async (_, index) => {
      if (index > 0) return says("Made.");
      await terminal.shows(/main: planning Make it \(\d+ s\)/);
      return calls("write_file", { path: "b.txt", content: "made" });
    },
    { "a.txt": "" },
  );
  const terminal = await chat(cli, ["/goal Make it"]);
  await terminal.shows("Which command");
  terminal.type("test -f b.txt\r");
  await terminal.shows("[y/N]");
  terminal.type("y\r");
  expect(await terminal.idleAfter("Finished.")).not.toContain("main: ");
  expect(cli.read("b.txt")).toBe("made");
});

test("a paste keeps its tabs, whether short, folded, given back or sent again", async () => {
  const cli = await startCli((_, index) => says(`Answer ${index}.`));
  const terminal = await chat(cli);
  const [short, long] = ["all:\n\tmake 二\t三", Array(30).fill("a\t\tb").join("\n")];
  terminal.type(`\x1b[200~${short}\x1b[201~`);
  await terminal.shows("⇥make 二⇥三");
  terminal.type("\r");
  await terminal.idleAfter("Answer 0.");
  terminal.type(`${UP}\r`);
  await terminal.idleAfter("Answer 1.");
  terminal.type(`/nothing \x1b[200~${long}\x1b[201~\r`);
  await terminal.shows(/no command or skill.*\[paste/s);
  terminal.type("\x01 \r");
  await terminal.idleAfter("Answer 2.");
  expect(said(cli.model.requests[2])).toEqual([short, short, `/nothing ${long}`]);
});

test("--continue passes over a goal's agent, and a declined undo gives no advice for scripts", async () => {
  const writes = (path) => calls("write_file", { path, content: "x" });
  const cli = await startCli([writes("mine.txt"), says("Not ~~two~~ one."), writes("b.txt")]);
  await cli.run(["run", "--yes", "My own"]);
  expect((await cli.run(["goal", "start", "Make it", "--check", "test -f b.txt", "--yes"])).status).toBe(0);
  const terminal = await chat(cli, ["--continue"], { env: { NO_COLOR: "1" } });
  expect(terminal.text()).toMatch(/› My own.*Not ~~two~~ one/s);
  terminal.type("/undo\r");
  await terminal.shows("[y/N]");
  terminal.type("n\r");
  expect(await terminal.idleAfter("Nothing was changed")).not.toContain("--yes");
});

test("/model changes the session's model, and the status line has its cost", async () => {
  const cli = await startCli([says("Hi.", { usage: { prompt_tokens: 1000, completion_tokens: 1000 } })]);
  const price = { input: 500, cached: 0, output: 1000, currency: "USD" };
  const profiles = { dear: { baseUrl: cli.model.url, model: "dear-1", price } };
  writeFileSync(join(cli.home, "config.json"), JSON.stringify({ profiles }));
  const terminal = await chat(cli);
  terminal.type("/model\r");
  await terminal.shows("2. dear (dear-1)");
  terminal.type("dear\r");
  await terminal.shows("ask · dear-1");
  terminal.type("/effort high\rGo\r");
  await terminal.shows(/dear-1 high · context \d+% · \$1\.50/);
  expect(cli.model.requests[0]).toMatchObject({ model: "dear-1", reasoning_effort: "high" });
});

test("no escape sequence of a model's or a file's reaches the terminal, and NO_COLOR leaves no style", async () => {
  const text = "\x1b]0;title\x07\x1b[31m\x9b2J &#27;[31m &#x1b;]52;c;aGk=&#7; [here](http://a.test/\x1b[8m)";
  const cli = await startCli(
    [
      calls("shell", { command: "cat a.txt" }),
      calls("write_file", { path: "b.txt", content: text }),
      says(`# ${text}\n\n\`End\``),
    ],
    { "a.txt": text },
  );
  const terminal = await chat(cli, ["--mode", "auto", "Go"], { env: { NO_COLOR: "1" } });
  await terminal.idleAfter("`End`");
  terminal.type("/diff\r");
  expect(await terminal.shows(/\/diff.*\+\\u001b/s)).toContain("\\u001b]0;title");
  for (const sequence of ["\x1b]0;", "\x1b]52", "\x1b]8", "\x9b", "\x07", "\x1b[31m", "\x1b[8m", "\x1b[1m", "\x1b[2m"])
    expect(terminal.output()).not.toContain(sequence);
});

test("a long streamed reply is printed once, and a resize keeps the scrollback", async () => {
  const code = Array.from({ length: 60 }, (_, index) => `line ${index};`).join("\n");
  const cli = await startCli([
    drips(`First.\n\n${"汉字".repeat(50)}\n\n\`\`\`js\n${code}\n\nlast;\n\`\`\`\n\n1. one\n\n2. two`, 2),
  ]);
  const terminal = open(cli, [
    "bash",
    "-c",
    'echo earlier output; exec "$@"',
    "-",
    process.execPath,
    BIN,
    "chat",
    "Go",
  ]);
  const text = await terminal.idleAfter("2. two");
  expect(text).toContain(`${"汉字".repeat(20)}\n${"汉字".repeat(20)}\n`);
  expect(text).toContain(`\`\`\`js\n${code}\n\nlast;\n\`\`\``);
  terminal.type("中文");
  await terminal.shows("› 中文");
  expect(terminal.emulator.buffer.active.cursorX).toBe(6);
  for (const width of [30, 200]) {
    terminal.resize(width);
    terminal.type(` ${width}`);
    const resized = await terminal.shows(` ${width}\n`);
    for (const part of ["earlier output", "First.", "line 0;", "2. two", "› 中文", "ask · "])
      expect(count(resized, part), resized).toBe(1);
  }
});

test("an idle chat lets others use its session, and then shows what they added", async () => {
  const cli = await startCli([says("One."), says("Two."), says("Three.")]);
  const terminal = await chat(cli, ["Go"]);
  await terminal.idleAfter("One.");
  expect((await cli.run(["run", "--continue", "From elsewhere"])).status).toBe(0);
  terminal.type("Back\r");
  expect(await terminal.idleAfter("Three.")).toMatch(/One.*From elsewhere.*Two.*Back/s);
});

test("a deferred subagent's receipt wakes the idle chat", async () => {
  const dispatch = calls("subagent", { type: "explore", delivery: "deferred", task: "Look around" });
  const others = byRole([dispatch], async () => {
    await terminal.shows(/Say what to do.*1 subagent/s);
    return says("Nothing here.");
  });
  const cli = await startCli((request, index) =>
    !isSubagent(request) && receiptsIn(request).length > 0 ? says("Received.") : others(request, index),
  );
  const terminal = await chat(cli, ["Go"]);
  await terminal.idleAfter("Received.");
});

test("a background command outlasts the turn until /stop, and a long paste is sent whole", async () => {
  const cli = await startCli([calls("shell", { command: "sleep 300", background: true })]);
  const terminal = await chat(cli, ["--mode", "auto"]);
  const log = Array.from({ length: 2000 }, (_, index) => `row ${index} 中文`).join("\n");
  terminal.type(`\x1b[200~${log}\x1b[201~`);
  await terminal.shows("+2000 lines");
  terminal.type("\r");
  expect(await terminal.idleAfter("Done.")).toContain("1 in the background");
  expect(said(cli.model.requests[0])[0]).toContain(log);
  terminal.type("/stop\r");
  expect(await terminal.idleAfter("Nothing is running")).not.toContain("in the background");
});

test("Ctrl+C stops a goal and not the chat, and a hang-up ends the chat cleanly", async () => {
  const cli = await startCli(() => stalls("Busy"), { "a.txt": "" });
  const terminal = await chat(cli, ["/goal Make it"]);
  await terminal.shows("Which command");
  terminal.type("false\r");
  await terminal.shows("[y/N]");
  terminal.type("y\r");
  await terminal.shows("main: planning");
  terminal.type(CTRL_C);
  expect(await terminal.idleAfter("Stopped.")).not.toContain("main: planning");
  expect(terminal.text()).toMatch(/It was interrupted.*Stopped\./s);
  terminal.type("Go\r");
  await terminal.shows("Busy");
  terminal.child.kill("SIGHUP");
  expect(await terminal.status).toBe(130);
  expect((await cli.run(["audit", "verify"])).status).toBe(0);
});

test("a long session opens with its end", async () => {
  const cli = await startCli([fails(400)]);
  await cli.run(["run", "Go"]);
  writeLongSession(sessionFolders(cli)[0], 2000);
  const text = await (await chat(cli, ["--continue"])).shows("Answer 100");
  expect(text).toContain("1940 earlier messages");
});

test("a --lane session's work is shown, and then applied", async () => {
  const cli = await startCli([calls("write_file", { path: "b.txt", content: "made\n" })], { "a.txt": "" });
  const terminal = await chat(cli, ["--lane", "--mode", "auto", "Go"]);
  await terminal.idleAfter("Done.");
  terminal.type("/diff\r");
  await terminal.shows(/\/diff.*\+made/s);
  expect(existsSync(join(cli.workspace, "b.txt"))).toBe(false);
  terminal.type("/apply\r");
  await terminal.idleAfter("Applied 1 file");
  expect(cli.read("b.txt")).toBe("made\n");
});

test.each([
  ["Ctrl+C twice", (terminal) => terminal.type(CTRL_C + CTRL_C), 0],
  ["SIGTERM", (terminal) => process.kill(Number(/pid (\d+)/.exec(terminal.text())[1]), "SIGTERM"), 130],
])("%s in a turn restores the terminal", async (_, end, status) => {
  const cli = await startCli([stalls("Thinking aloud")]);
  const script = `before=$(stty -g); bash -c 'echo pid $$; exec "$@"' - "$@"; echo "status $?"; [ "$before" = "$(stty -g)" ] && echo same`;
  const terminal = open(cli, ["bash", "-c", script, "-", process.execPath, BIN, "chat", "Go"]);
  await terminal.shows("Thinking aloud");
  end(terminal);
  await terminal.status;
  expect(terminal.text()).toContain(`status ${status}\nsame`);
  expect(terminal.emulator.modes.bracketedPasteMode).toBe(false);
  expect(terminal.output().lastIndexOf("\x1b[?25h")).toBeGreaterThan(terminal.output().lastIndexOf("\x1b[?25l"));
  expect((await cli.run(["audit", "verify"])).status).toBe(0);
});

test("with no terminal or no model it says what to do", async () => {
  const cli = await startCli();
  expect(await cli.run(["--workspace", ".", "chat"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("longhaul run"),
  });
  const terminal = open(cli, [process.execPath, BIN, "chat"], {
    env: { LONGHAUL_BASE_URL: "", LONGHAUL_MODEL: "" },
    columns: 300,
  });
  expect(await terminal.status).toBe(1);
  expect(terminal.text()).toContain("longhaul model set");
  expect(sessionFolders(cli)).toEqual([]);
});
