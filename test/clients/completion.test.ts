import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { BIN, startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";

/** Types the line and Tab into a real interactive shell, and then has the shell print the line as it stands. */
const typedInto = (shell: string, setUp: string) => [
  "zsh",
  "-fc",
  `zmodload zsh/zpty; zpty shell ${shell}
   zpty -w shell ${JSON.stringify(`${setUp}; echo REA''DY`).replaceAll("$", "\\$")}; zpty -r shell seen '*READY*'
   zpty -w shell "$LINE"$'\\t\\C-a'"echo BEG''IN "$'\\C-e'" E''ND"; zpty -r shell seen '*BEGIN*END*'
   print -r -- \${\${=\${\${seen##*BEGIN}%END*}}[-1]}`,
];

const SHELLS = {
  bash: typedInto("bash --norc", 'eval "$(longhaul completion bash)"'),
  zsh: typedInto("zsh -f", 'bindkey -e; autoload compinit; compinit -u -D; eval "$(longhaul completion zsh)"'),
  fish: ["fish", "-N", "-c", "longhaul completion fish | source; complete -C $LINE | cut -f1"],
  powershell: [
    "pwsh",
    "-NoProfile",
    "-Command",
    "longhaul completion powershell | Out-String | Invoke-Expression; (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText -replace '^./'",
  ],
};

test.each(Object.keys(SHELLS))("%s completes commands, options, choices, sessions and files", async (shell) => {
  const cli = await startCli([], { "picture.png": "" });
  await cli.run(["run", "A title: with $(touch x)"]);
  const [{ id }] = JSON.parse((await cli.run(["sessions", "--json"])).stdout);
  const home = scratchFolder();
  symlinkSync(BIN, join(home, "longhaul"));
  const PATH = home + delimiter + process.env.PATH;
  const env = { ...cli.environment, PATH, HOME: home, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const [program, ...args] = SHELLS[shell];

  for (const [typed, word] of [
    ["audit ver", "verify"],
    ["--workspace . run --output-s", "--output-schema"],
    ["run --effort hi", "high"],
    ["sessions show 2", id],
    ["run --image pic", "picture.png"],
  ]) {
    const options = { cwd: cli.workspace, env: { ...env, LINE: `longhaul ${typed}` }, timeout: 20_000 };
    expect((await promisify(execFile)(program, args, options)).stdout.trim()).toBe(word);
  }
});
