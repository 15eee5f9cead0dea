// A process that runs one command, for the tests that must kill or weigh the host.

import { configSchema } from "../../src/protocol/config.ts";
import { createShell } from "../../src/session/shell/shell.ts";
import { shellTools } from "../../src/session/tools/shell.ts";

const [workspace, home, kind, command] = process.argv.slice(2);
const shell = createShell({ workdir: workspace, home });
const [tool] = shellTools(shell);
const config = configSchema.parse({ shell: kind });
const context = { workdir: workspace, home, config, signal: new AbortController().signal, seen: new Map() };

await tool.run({ command: "echo warm" }, context);
const before = process.resourceUsage().maxRSS;
const { text, dropped } = await tool.run({ command }, context);
const grownMb = (process.resourceUsage().maxRSS - before) / 1024;
await shell.close();
console.log(JSON.stringify({ start: text.slice(0, 5), end: text.slice(-3), dropped, grownMb }));
