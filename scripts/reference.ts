import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { vi } from "vitest";
import * as z from "zod";
import { COMMANDS as CHAT_COMMANDS, KEYS as CHAT_KEYS } from "../src/cli/chat/commands.ts";
import { EXIT } from "../src/cli/exit.ts";
import { PRESETS } from "../src/model/profiles/presets.ts";
import { configSchema, profileSchema } from "../src/protocol/config.ts";
import { goalDraft, todoDraft } from "../src/protocol/goal-drafts.ts";
import { httpServerSchema, stdioServerSchema } from "../src/protocol/mcp.ts";
import { webSchema } from "../src/protocol/web.ts";
import { startCli } from "../test/support/cli.ts";
import * as meanings from "./reference-meanings.ts";

// Makes docs/reference.md from the code. test/docs.test.ts compares the two, and `npm run reference` writes the page.

type Row = string[];
type Parameters = { properties?: object; required?: string[] };

const code = (text: unknown): string => `\`${text}\``;

function table(header: Row, rows: Row[]): string {
  const line = (row: Row): string => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** Pairs each name in the code with its meaning. Neither may lack the other. */
function explained(names: string[], words: Record<string, string>): [name: string, meaning: string][] {
  const missing = names.filter((name) => !(name in words));
  const gone = Object.keys(words).filter((name) => !names.includes(name));
  if (missing.length + gone.length > 0)
    throw new Error(`In scripts/reference-meanings.ts, add [${missing}] and remove [${gone}].`);
  return Object.entries(words);
}

let program: Command | undefined;

/** The command line's root. Its module parses the arguments as it loads, so that call is caught. */
export async function commandLine(): Promise<Command> {
  if (program) return program;
  const parse = vi.spyOn(Command.prototype, "parseAsync").mockReturnValue(new Promise(() => {}));
  await import("../src/cli/main.ts");
  program = parse.mock.contexts[0] as Command;
  parse.mockRestore();
  return program;
}

function commandsUnder(parent: Command): Command[] {
  const visible = parent.createHelp().visibleCommands(parent);
  return parent.commands.filter((child) => visible.includes(child));
}

function commandRows(command: Command, path: string): Row[] {
  const { options, registeredArguments } = command;
  const withChoices = (words: string, choices?: string[]): string =>
    [words, choices?.join(", ")].filter(Boolean).join(": ");
  const usage = registeredArguments.map((argument) => {
    const name = (argument.argChoices?.join("|") ?? argument.name()) + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [
    [`**${code([path, ...usage].join(" "))}**`, command.description()],
    ...options
      .filter(({ hidden }) => !hidden)
      .map(({ flags, description, argChoices }) => [`&emsp;${code(flags)}`, withChoices(description, argChoices)]),
    ...commandsUnder(command).flatMap((child) => commandRows(child, `${path} ${child.name()}`)),
  ];
}

async function commands(): Promise<string> {
  const all = commandsUnder(await commandLine());
  const index = all.map((command) => `[${command.name()}](#longhaul-${command.name()})`).join(" · ");
  const sections = all.map(
    (command) =>
      `### longhaul ${command.name()}\n\n${table(["Command or option", "Does"], commandRows(command, command.name()))}`,
  );
  return [index, ...sections].join("\n\n");
}

function fields(shape: Record<string, z.ZodType>, words: Record<string, string>): string {
  const rows = explained(Object.keys(shape), words).map(([name, meaning]) => {
    const schema = shape[name] as z.ZodType;
    const unset = schema.safeParse(undefined);
    const choices = z.toJSONSchema(schema, { unrepresentable: "any" }).enum;
    const given = JSON.stringify(unset.data);
    const fallback = !given || ["{}", "[]"].includes(given) || name === "web" ? "" : code(given);
    const values = choices ? ` One of ${choices.map(code).join(", ")}.` : "";
    return [code(name), unset.success ? fallback : "required", meaning + values];
  });
  return table(["Field", "Default", "Meaning"], rows);
}

/** As a real run offers them to the model. */
async function tools(): Promise<string> {
  const cli = await startCli();
  await cli.run(["run", "Hello"]);
  const offered = (cli.model.requests[0]?.tools ?? []) as { function: { name: string; parameters: Parameters } }[];
  const schemas = new Map(offered.map(({ function: tool }) => [tool.name, tool.parameters]));
  const rows = explained([...schemas.keys()], meanings.TOOLS).map(([name, meaning]) => {
    const { properties = {}, required = [] } = schemas.get(name) ?? {};
    const names = Object.keys(properties).map((key) => code(required.includes(key) ? key : `${key}?`));
    return [code(name), names.join(", "), meaning];
  });
  return table(["Tool", "Arguments", "Does"], rows);
}

/** The window's module needs a browser, so its table is read as text. */
function windowKeys(): string {
  const entries = readFileSync("src/ui/app/commands.ts", "utf8").matchAll(/keys: ("[^"]+"),\s+en: "([^"]+)"/g);
  const rows = [...entries].map(([, keys = "", label = ""]) => [code(JSON.parse(keys).replace("Mod", "Ctrl")), label]);
  return table(["Keys", "Command"], rows);
}

function variables(): string {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
  const named = sources.flatMap((path) => readFileSync(join("src", path), "utf8").match(/LONGHAUL_[A-Z_]+/g) ?? []);
  const names = [...new Set(named)].filter((name) => !meanings.INNER_VARIABLES.test(name));
  const rows = explained(names, meanings.VARIABLES).map(([name, meaning]) => [code(name), meaning]);
  return table(["Variable", "Meaning"], rows);
}

export async function reference(): Promise<string> {
  const mcpServer = { ...stdioServerSchema.partial().shape, ...httpServerSchema.partial().shape };
  const presets = PRESETS.map(({ id, name, baseUrl, api = "chat" }) => [code(id), name, code(baseUrl), code(api)]);
  const chatKeys = CHAT_KEYS.split("\n").map((line) => line.split(/ {2,}/));
  const chatCommands = Object.entries(CHAT_COMMANDS).map(([name, { description }]) => [code(`/${name}`), description]);
  const statuses = explained(Object.keys(EXIT), meanings.STATUSES).map(([name, meaning]) => [
    `${EXIT[name as keyof typeof EXIT]}`,
    meaning,
  ]);

  return `# Reference

\`npm run reference\` makes this page from the code, so do not edit it by hand.

[Commands](#commands) · [Settings](#settings) · [Presets](#presets) · [Goal fields](#goal-fields) · [Tools](#tools) · [Keys](#keys) ·
[Environment variables](#environment-variables) · [Exit statuses](#exit-statuses)

## Commands

\`longhaul\` alone opens the window, and \`longhaul --demo\` opens it on the demo. Every command takes \`--help\`, and
\`--workspace <folder>\` to work somewhere other than the current folder.

${await commands()}

## Settings

These go in \`~/.longhaul/config.json\`, and apply from the next turn.

${fields(configSchema.shape, meanings.SETTINGS)}

### A profile

${fields(profileSchema.shape, meanings.PROFILE)}

### web

${fields(webSchema.shape, meanings.WEB)}

### An MCP server

Give either \`command\` or \`url\`. \`\${NAME}\` and \`\${NAME:-default}\` are filled in from the environment.

${fields(mcpServer, meanings.MCP_SERVER)}

## Presets

${table(["`--preset`", "Service", "Address", "API"], presets)}

## Goal fields

These go in the file for \`longhaul goal create\`. Write each \`\\\` of a Windows path as \`/\` or \`\\\\\`.

${fields(goalDraft.shape, meanings.GOAL)}

### A todo

${fields(todoDraft.shape, meanings.TODO)}

## Tools

Every session has these. Goals, MCP servers and extensions add their own. An argument with \`?\` is optional.

${await tools()}

## Keys

### In the window

On macOS use Cmd for Ctrl, except in Ctrl+Tab. A browser keeps Ctrl+N and Ctrl+Tab for itself, so use the palette there.
In the message box, Enter sends, Shift+Enter starts a line, Alt+Enter queues and Shift+Tab changes the mode. On a card, Ctrl+Enter allows.

${windowKeys()}

### In chat

${table(["Key", "Does"], chatKeys)}

${table(["Command", "Does"], chatCommands)}

## Environment variables

${variables()}

Longhaul also follows the usual [proxy and certificate variables](internals/configuration.md#proxies), and \`NO_COLOR\`.

## Exit statuses

${table(["Status", "Meaning"], statuses)}
`;
}
