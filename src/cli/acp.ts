import { Console } from "node:console";
import { serveEditor } from "../acp/index.ts";
import { homeFolder } from "../system/index.ts";
import { EXIT } from "./exit.ts";
import { stopOnSignals } from "./signals.ts";
import { hasTerminal, tell } from "./terminal.ts";

export async function acp(): Promise<number> {
  // Standard output carries the protocol alone, whatever a library logs.
  globalThis.console = new Console(process.stderr);
  if (hasTerminal()) tell("An editor starts this command and talks to it: see docs/integrations.md. Ctrl+C ends it.");
  await serveEditor(homeFolder(), process.stdin, process.stdout, stopOnSignals());
  process.stdin.destroy();
  return EXIT.done;
}
