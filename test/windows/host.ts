// A process that runs one command, for the test that kills it.

import { configSchema } from "../../src/protocol/config.ts";
import { createShell } from "../../src/session/shell/shell.ts";

const [workspace, command] = process.argv.slice(2);
const options = { config: configSchema.parse({}), signal: new AbortController().signal, timeoutMs: 300_000 };
void createShell({ workdir: workspace, home: workspace }).run(command, options);
