import { createInterface } from "node:readline";
import * as z from "zod";
import { realWorkspace } from "../agent/ledger/sessions.ts";
import { judgeCommand } from "../agent/policy/command.ts";
import { shellKind } from "../agent/shell/programs.ts";
import { configSchema, type ShellKind } from "../protocol/config.ts";
import { Failure, reportOf } from "../protocol/failure.ts";
import { describeIssues } from "../protocol/issues.ts";
import { alwaysAsks, describeReason } from "../protocol/policy.ts";
import { loadConfig } from "../system/config.ts";
import { homeFolder } from "../system/home.ts";
import { EXIT } from "./exit.ts";

type Options = { workspace: string; shell?: ShellKind; stdin?: boolean };

const lineSchema = z.object({ shell: configSchema.shape.shell, command: z.string() });

export async function check(options: Options, ...words: string[]): Promise<number> {
  if (Boolean(options.stdin) === words.length > 0) throw new Failure("bad_input", "Give either a command or --stdin.");
  const scope = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  const defaultShell = options.shell ?? shellKind(await loadConfig(scope.home));

  async function print({ command, shell = defaultShell }: z.infer<typeof lineSchema>): Promise<void> {
    const verdict = await judgeCommand(command, shell, scope);
    const reason = verdict.class === "read" ? "only reads the workspace" : describeReason(verdict.reason);
    const always_asks = verdict.class === "write" && alwaysAsks(verdict.reason);
    console.log(JSON.stringify({ class: verdict.class, reason, always_asks }));
  }

  if (!options.stdin) await print({ command: words.join(" ") });
  else for await (const line of numberedLines()) await print(line);
  return EXIT.done;
}

async function* numberedLines(): AsyncGenerator<z.infer<typeof lineSchema>> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    if (!line.trim()) continue;
    try {
      yield lineSchema.parse(JSON.parse(line.trim()));
    } catch (error) {
      const fault = error instanceof z.ZodError ? describeIssues(error) : reportOf(error).message;
      throw new Failure("bad_input", `Line ${number} is not {"shell", "command"} in JSON: ${fault}.`);
    }
  }
}
