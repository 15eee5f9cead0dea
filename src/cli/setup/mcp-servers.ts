import type { McpServerStatus } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { createMcp, LIST_FILE, readWorkspaceList, realWorkspace, setMcpTrust } from "../../session/index.ts";
import type { Scope } from "../../system/index.ts";
import { homeFolder, loadConfig } from "../../system/index.ts";
import { confirm } from "../ask.ts";
import { EXIT } from "../exit.ts";
import { plural, printable, tell } from "../terminal.ts";

type Options = { workspace: string; json?: boolean; yes?: boolean };

/** Starts each server that may start, to see whether it works. */
export async function list(options: Options): Promise<number> {
  const scope = scopeOf(options);
  const config = await loadConfig(scope.home);
  const mcp = createMcp(scope);
  await mcp.tools(config, new AbortController().signal);
  const { servers, problems } = await mcp.status(config).finally(mcp.close);

  const rows = servers.map(describeServer).join("\n") || "No MCP server is listed.";
  console.log(options.json ? JSON.stringify({ servers, problems }) : printable(rows));
  for (const problem of problems) tell(printable(problem));
  return problems.length > 0 || servers.some(({ state }) => state === "failed") ? EXIT.failed : EXIT.done;
}

export async function trust(options: Options): Promise<number> {
  const scope = scopeOf(options);
  const found = await readWorkspaceList(scope);
  if (!found) throw new Failure("not_found", `${scope.workspace} has no ${LIST_FILE}.`);
  tell(printable(`${found.path}\n${found.text.trim()}`));
  tell("These servers would start with each session here, with all your rights and outside the sandbox.");
  if (!options.yes && !(await confirm("Trust them?"))) {
    tell("Not trusted. To trust it without being asked, pass --yes.");
    return EXIT.needsPerson;
  }
  await setMcpTrust(scope, found.digest);
  console.log("Trusted, until the file changes.");
  return EXIT.done;
}

export async function distrust(options: Options): Promise<number> {
  await setMcpTrust(scopeOf(options), undefined);
  console.log(`This workspace's ${LIST_FILE} is not trusted.`);
  return EXIT.done;
}

/** Waits until the person has signed in on the page that it names, which it opens if they are at a terminal. */
export async function login(options: Options & { browser: boolean }, name: string): Promise<number> {
  const scope = scopeOf(options);
  const { url, done } = await createMcp(scope).signIn(await loadConfig(scope.home), name, new AbortController().signal);
  tell(`Sign in on this page, in a browser on this computer:\n${url}`);
  // Without a browser to open, the address above still serves.
  if (options.browser && process.stdin.isTTY) openPage(url).catch(() => {});
  await done;
  console.log(printable(`Signed in to ${name}.`));
  return EXIT.done;
}

export async function logout(options: Options, name: string): Promise<number> {
  const scope = scopeOf(options);
  await createMcp(scope).signOut(await loadConfig(scope.home), name);
  console.log(printable(`Signed out of ${name}.`));
  return EXIT.done;
}

async function openPage(url: string): Promise<void> {
  const { default: open } = await import("open");
  (await open(url)).on("error", () => {});
}

function scopeOf({ workspace }: Options): Scope {
  return { workspace: realWorkspace(workspace), home: homeFolder() };
}

function describeServer(server: McpServerStatus): string {
  const heading = `${server.name} (${server.source}${server.signed_in ? ", signed in" : ""}): ${server.target}\n  `;
  if (server.state === "ready") return `${heading}${plural(server.tools.length, "tool")}: ${server.tools.join(", ")}`;
  if (server.state === "untrusted") return `${heading}untrusted; see longhaul mcp-servers trust`;
  return heading + (server.state === "failed" ? server.problem : server.state);
}
