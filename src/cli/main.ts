import { resolve } from "node:path";
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { APIS, EFFORTS, MANAGED_KINDS, MODES, reportOf, runtimeKind, systemCode } from "../protocol/index.ts";
import { action, costLimit } from "./action.ts";
import { EXIT } from "./exit.ts";
import { addAttachCommands } from "./goals/attach-commands.ts";
import { addCapabilityCommands } from "./goals/capability-commands.ts";
import { addGoalCommands } from "./goals/goal-commands.ts";
import { addLarkCommands } from "./lark/lark-commands.ts";
import type { ServeOptions } from "./serve.ts";
import { printable } from "./terminal.ts";

const program = new Command("longhaul")
  .description("An agent for long tasks in your own folder.")
  .option("--workspace <folder>", "the folder to work in", ".")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("See longhaul --help. Put -- before text that starts with a dash.")
  .exitOverride();

// `--version` counts only as the sole argument. Commander would take it from anywhere, as from `policy check node
// --version`.
if (process.argv.slice(2).length <= 1) program.version(manifest.version);

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

/** Takes one of these words, in any letter case. Shell completion offers its `choices`. */
function oneOf(words: readonly string[]): (text: string) => string {
  function parse(text: string): string {
    const word = text.trim().toLowerCase();
    if (!words.includes(word)) throw new InvalidArgumentError(`Allowed choices are ${words.join(", ")}.`);
    return word;
  }
  return Object.assign(parse, { choices: words });
}

const effortLevel = oneOf([...EFFORTS, "default"]);

function runtimeName(text: string): string {
  if (runtimeKind.safeParse(text).success) return text;
  throw new InvalidArgumentError("Allowed choices are builtin, pi, dsh, acp:NAME.");
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The window keeps its own list of workspaces, and adds to it only a folder that was named. */
function namedWorkspace(): string | undefined {
  return program.getOptionValueSource("workspace") === "cli" ? resolve(program.opts().workspace) : undefined;
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

program
  .option("--demo", "start with a task against a scripted model, which needs no key")
  .argument("[command]", "without one, the window opens")
  .helpCommand(true)
  .usage("[options] [command]")
  .action(async (unknown?: string) => {
    if (unknown) program.error(`error: unknown command '${unknown}'`);
    process.exitCode = await (await import("./open.ts")).open({ ...program.opts(), workspace: namedWorkspace() });
  });

program
  .command("serve")
  .description("host the engine on loopback, for a browser; takes --demo too")
  .option("--port <n>", "instead of any free one", portNumber)
  .option("--no-open", "only print the address")
  .action(async function (this: Command) {
    const { serve } = await import("./serve.ts");
    process.exitCode = await serve({ ...this.optsWithGlobals<ServeOptions>(), workspace: namedWorkspace() });
  });

function sessionCommand(name: string): Command {
  return program
    .command(name)
    .addOption(new Option("--session <id>", "go on with this session").conflicts("continue"))
    .option("--continue", "go on with the latest session")
    .option("--lane", "work in a private copy of the folder; see diff, apply and discard")
    .addOption(new Option("--mode <mode>", "the session's mode from now on").choices(MODES))
    .option("--allow <rule>", 'run this without asking, such as "git push"; may be repeated', collect)
    .option("--add-dir <folder>", "work in this folder too; may be repeated", collect)
    .option("--runtime <name>", "what a new session runs on: builtin, pi, dsh or acp:NAME", runtimeName)
    .option("--profile <name>", "the session's model from now on: one that longhaul model lists")
    .option("--effort <level>", `how hard it reasons from now on: ${EFFORTS.join(", ")} or default`, effortLevel)
    .option("--max-cost <n>", "stop once the session has cost this much; none lifts the limit", costLimit)
    .option("--max-steps <n>", "the most batches of tool calls in a turn", wholeNumber);
}

sessionCommand("run")
  .description("run one turn of a task")
  .argument("[prompt...]", "what to do; piped text is added to it, and - waits for that however long it takes")
  .option("--yes", "allow this turn's writes and commands")
  .option("--json", "print one event a line")
  .option("--output-schema <file>", "print only a JSON answer that fits this JSON Schema")
  .option("--image <file>", "attach an image; may be repeated", collect)
  .action(action(async () => (await import("./work/run.ts")).run));

sessionCommand("chat")
  .description("talk with the agent in this terminal")
  .argument("[prompt...]", "the first message")
  .action(action(async () => (await import("./chat/chat.ts")).chat));

program
  .command("acp")
  .description("be an editor's agent: serve the Agent Client Protocol on standard input and output")
  .action(action(async () => (await import("./acp.ts")).acp));

program
  .command("undo")
  .description("undo the latest turn that changed files")
  .option("--session <id>", "instead of the latest")
  .option("--turn <id>", "this turn, or an undo")
  .option("--file <path>", "only this file or folder")
  .option("--force", "restore files in conflict too")
  .option(
    "--include <path>",
    "also undo this, which changed while a command ran; may be repeated",
    (path, paths: string[] = []) => [...paths, path],
  )
  .option("--include-all", "also undo all that changed while a command ran")
  .addOption(
    new Option("--recover [path]", "list what undos removed or replaced, or get one file back").conflicts("dryRun"),
  )
  .option("--dry-run", "only preview")
  .option("--yes", "do not ask")
  .action(action(async () => (await import("./work/undo.ts")).undo));

program
  .command("diff")
  .description("print, as a patch, what a session has changed in its copy")
  .option("--session <id>", "instead of the latest")
  .option("--stat", "only list the files")
  .action(action(async () => (await import("./work/copy.ts")).diff));

program
  .command("apply")
  .description("merge those changes into the folder, as one change that undo takes back")
  .option("--session <id>", "instead of the latest")
  .option("--update", "merge the folder's later edits into the copy instead, to settle conflicts there")
  .option("--yes", "accepted for scripts; it never asks")
  .action(action(async () => (await import("./work/copy.ts")).apply));

program
  .command("discard")
  .description("drop those changes")
  .option("--session <id>", "instead of the latest")
  .option("--yes", "do not ask")
  .action(action(async () => (await import("./work/copy.ts")).discard));

const sessions = program
  .command("sessions")
  .description("list the workspace's sessions")
  .option("--json", "print them as JSON")
  .action(action(async () => (await import("./work/sessions.ts")).list));
sessions
  .command("show")
  .description("print a conversation, with a row for each call")
  .argument("[id]", "instead of the latest")
  .option("--json", "print its records as JSON")
  .action(action(async () => (await import("./work/transcript.ts")).show));
sessions
  .command("export")
  .description("print a conversation as Markdown, with each call's arguments and result")
  .argument("[id]", "instead of the latest")
  .option("--json", "its records as JSON instead")
  .option("--output <file>", "write it to this new file")
  .action(action(async () => (await import("./work/transcript.ts")).exportSession));
sessions
  .command("adopt")
  .description("trust a session that was made elsewhere, so that it can go on")
  .argument("<id>")
  .action(action(async () => (await import("./work/sessions.ts")).adopt));

addGoalCommands(program);
addLarkCommands(program);
addAttachCommands(program);
addCapabilityCommands(program);

const audit = program.command("audit").description("account for what was sent to the model");
audit
  .command("verify")
  .description("rebuild every request, and check its hash and every id")
  .option("--session <id>", "instead of the latest")
  .action(action(async () => (await import("./work/audit.ts")).verify));
audit
  .command("requests")
  .description("print each request body that was sent, exactly, one a line")
  .option("--session <id>", "instead of the latest")
  .action(action(async () => (await import("./work/audit.ts")).requests));

const policy = program.command("policy").description("keep this workspace's rules, and see what a command would do");
policy
  .command("rules")
  .description("list the rules and added folders")
  .option("--json", "print them as JSON")
  .action(action(async () => (await import("./setup/policy.ts")).list));
policy
  .command("allow")
  .description("stop asking about a command or an MCP tool, or add a folder")
  .argument("<rule...>", 'such as "npm test" or ../library')
  .allowUnknownOption()
  .action(action(async () => (await import("./setup/policy.ts")).allow));
policy
  .command("forget")
  .description("remove a rule or an added folder")
  .argument("<rule...>")
  .allowUnknownOption()
  .action(action(async () => (await import("./setup/policy.ts")).forget));
policy
  .command("check")
  .description("say what a command would do and whether it would ask, without running it")
  .argument("[command...]")
  .allowUnknownOption()
  .addOption(new Option("--shell <shell>", "the shell it is written for").choices(["bash", "powershell"]))
  .addOption(new Option("--mode <mode>", "instead of ask").choices(MODES))
  .option("--stdin", "read lines of {shell, command}")
  .action(action(async () => (await import("./setup/policy.ts")).check));

const model = program
  .command("model")
  .description("list the saved models")
  .action(action(async () => (await import("./setup/model.ts")).list));
model
  .command("set")
  .description("save a model and use it; the key is asked for, or read from standard input")
  .option("--preset <id>", "a known service, such as anthropic, openai, ark-agent-plan or ollama")
  .option("--base-url <url>", "the address before /chat/completions, /messages or /responses")
  .option("--model <model>", "the service's name for the model")
  .option("--api <api>", `${APIS.join(", ")}; by default the address's own`, oneOf(APIS))
  .option("--effort <level>", `how hard it reasons: ${EFFORTS.join(", ")} or default`, effortLevel)
  .option("--window <tokens>", "its context window, in place of what is known", wholeNumber)
  .option("--max-output <tokens>", "its longest reply, in place of what is known", wholeNumber)
  .option("--images", "it can see images")
  .option("--no-images", "it cannot")
  .option("--name <name>", "the profile to save it as, in place of what that held")
  .action(action(async () => (await import("./setup/model.ts")).set));
model
  .command("use")
  .description("use a saved model from the next turn on")
  .argument("<name>")
  .action(action(async () => (await import("./setup/model.ts")).use));
model
  .command("remove")
  .description("remove a saved model and its key")
  .argument("<name>")
  .action(action(async () => (await import("./setup/model.ts")).remove));
model
  .command("show")
  .description("say what is known of a model: its route, health and capabilities")
  .option("--name <name>", "the profile, by default the one in use")
  .option("--probe", "find out first, with three tiny calls that the service may bill")
  .option("--json", "print JSON")
  .action(action(async () => (await import("./setup/model-show.ts")).show));

program
  .command("search")
  .description("choose the web search service")
  .command("set")
  .description("save a service; its key is asked for, or read from standard input")
  .argument("<service>")
  .option("--url <url>", "its address, if you host it")
  .action(action(async () => (await import("./setup/search.ts")).set));

program
  .command("skills")
  .description("list the skills, and those that cannot be used")
  .option("--json", "print them as JSON")
  .action(action(async () => (await import("./setup/skills.ts")).list));

const servers = program
  .command("mcp-servers")
  .description("list the MCP servers")
  .option("--json", "print them as JSON")
  .action(action(async () => (await import("./setup/mcp-servers.ts")).list));
servers
  .command("login")
  .description("sign in to a server with OAuth")
  .argument("<name>")
  .option("--no-browser", "only print the page's address")
  .action(action(async () => (await import("./setup/mcp-servers.ts")).login));
servers
  .command("logout")
  .description("sign out of it")
  .argument("<name>")
  .action(action(async () => (await import("./setup/mcp-servers.ts")).logout));
servers
  .command("trust")
  .description("let the workspace's .mcp.json start its servers, for as long as it stays the same")
  .option("--yes", "do not ask")
  .action(action(async () => (await import("./setup/mcp-servers.ts")).trust));
servers
  .command("distrust")
  .description("take that back")
  .action(action(async () => (await import("./setup/mcp-servers.ts")).distrust));

const runtime = program.command("runtime").description("install and list the runtimes that a session can run on");
runtime
  .command("list", { isDefault: true })
  .description("say which are ready, and how to mend the others")
  .action(action(async () => (await import("./setup/runtime.ts")).list));
runtime
  .command("install")
  .description("install the pinned version under the home folder")
  .addArgument(new Argument("<name>").choices(MANAGED_KINDS))
  .action(action(async () => (await import("./setup/runtime.ts")).install));
runtime
  .command("show")
  .description("say which tools are its own, and list its skills and extensions")
  .addArgument(new Argument("<name>").choices(MANAGED_KINDS))
  .option("--json", "print the list as JSON")
  .action(action(async () => (await import("./setup/runtime.ts")).show));
runtime
  .command("trust")
  .description("let it load your skills and extensions and the workspace's, for as long as they stay the same")
  .addArgument(new Argument("<name>").choices(MANAGED_KINDS))
  .option("--yes", "do not ask")
  .action(action(async () => (await import("./setup/runtime.ts")).trust));
runtime
  .command("distrust")
  .description("take that back")
  .addArgument(new Argument("<name>").choices(MANAGED_KINDS))
  .action(action(async () => (await import("./setup/runtime.ts")).distrust));

program
  .command("doctor")
  .description("check the model, shell, sandbox and runtimes, and say how to mend each")
  .action(action(async () => (await import("./setup/doctor.ts")).doctor));

program
  .command("completion")
  .description("print the script that lets a shell complete commands, options and sessions")
  .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish", "powershell"]))
  .action(action(async () => (await import("./completion.ts")).script));
program.command("__complete", { hidden: true }).action(async () => (await import("./completion.ts")).complete(program));

// A broken pipe, as when `head` has read enough, is not an error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") process.exitCode = EXIT.failed;
  });
}

// On the installed app's Electron, Commander would take the script for an argument.
program.parseAsync(process.argv, { from: "node" }).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    return;
  }
  const { code, message } = reportOf(error);
  console.error(`longhaul: ${printable(message)}`);
  process.exitCode = code === "bad_input" ? EXIT.usage : code === "session_foreign" ? EXIT.needsPerson : EXIT.failed;
});
