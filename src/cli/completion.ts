import { text } from "node:stream/consumers";
import type { Command, Option } from "commander";
import { listSessions } from "../session/index.ts";
import { homeFolder, loadConfig } from "../system/index.ts";
import { EXIT } from "./exit.ts";
import { oneLine } from "./terminal.ts";

type Candidate = [word: string, description?: string];

// Each script pipes the words before the cursor to `longhaul __complete`, one a line, and gets back a word and its
// description on each line. Where none fits, the shell completes file names.
const SCRIPTS: Record<string, string> = {
  bash: `_longhaul() {
  local word rest typed=$2
  [[ $typed == = ]] && typed=
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    [[ $word == "$typed"* ]] && printf -v word %q "$word" && COMPREPLY+=("$word")
  done < <(printf '%s\\n' "\${COMP_WORDS[@]:0:COMP_CWORD}" | longhaul __complete 2>/dev/null)
  return 0
}
complete -o default -F _longhaul longhaul`,
  zsh: `#compdef longhaul
_longhaul() {
  local -a found
  found=(\${(f)"$(print -rl -- \${(Q)words[1,CURRENT-1]} | longhaul __complete 2>/dev/null)"})
  found=(\${\${found//:/\\\\:}/$'\\t'/:})
  _describe longhaul found || _files
}
if [[ $funcstack[1] == _longhaul ]]; then _longhaul; else compdef _longhaul longhaul; fi`,
  fish: `function __longhaul_complete
  set -l typed (string escape --style=regex -- (commandline -ct))
  commandline -opc | longhaul __complete 2>/dev/null | string match -er -- "^$typed"
  or __fish_complete_path (commandline -ct)
end
complete -c longhaul -f -a '(__longhaul_complete)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName longhaul -ScriptBlock {
  param($typed, $command, $cursor)
  $before = $command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text }
  $before | longhaul __complete 2>$null | ForEach-Object {
    $word, $about = $_ -split "\`t"
    $quoted = if ($word -match '^[\\w.-]+$') { $word } else { "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word) + "'" }
    if ($word.StartsWith($typed)) { [Management.Automation.CompletionResult]::new($quoted, $word, 'ParameterValue', "$about ") }
  }
}`,
};

export function script(_options: object, shell: string): number {
  console.log(SCRIPTS[shell]);
  return EXIT.done;
}

export async function complete(program: Command): Promise<void> {
  // bash makes a word of the "=" in `--mode=plan`.
  const [, ...words] = (await text(process.stdin)).split(/\r?\n/).filter((word) => word && word !== "=");
  for (const [word, description = ""] of await candidatesAfter(program, words))
    console.log(`${oneLine(word, 200)}\t${oneLine(description, 100)}`);
}

/** Reads the command table, so a new command or option completes with no more work. */
async function candidatesAfter(program: Command, words: string[]): Promise<Candidate[]> {
  const help = program.createHelp();
  const optionsOf = (command: Command): Option[] => [
    ...help.visibleOptions(command),
    ...program.options.filter(({ long }) => command !== program && long === "--workspace"),
  ];
  let command = program;
  let awaited: Option | undefined;
  let workspace = ".";
  let given = 0;

  for (const word of words) {
    const next = given === 0 && command.commands.find((child) => child.name() === word);
    if (awaited) {
      if (awaited.long === "--workspace") workspace = word;
      awaited = undefined;
    } else if (word.startsWith("-"))
      awaited = optionsOf(command).find(({ long, required }) => required && long === word);
    else if (next) command = next;
    else given++;
  }

  if (awaited) return valuesOf(awaited.name(), choicesOf(awaited), workspace);
  const argument = command.registeredArguments[given];
  const kind = `${command.parent?.name()} ${argument?.name()}`;
  return [
    ...(given === 0 ? help.visibleCommands(command) : []).map(
      (child): Candidate => [child.name(), child.description()],
    ),
    ...(await valuesOf(ARGUMENT_KINDS[kind], argument?.argChoices, workspace)),
    ...optionsOf(command).map(({ long, flags, description }): Candidate => [long ?? flags, description]),
  ];
}

/** The arguments that take what an option of this name takes. */
const ARGUMENT_KINDS: Record<string, string> = { "sessions id": "session", "model name": "profile" };

/** A parser that takes its words in any letter case carries them as `choices`. */
function choicesOf({ argChoices, parseArg }: Option): string[] | undefined {
  return argChoices ?? (parseArg as { choices?: string[] } | undefined)?.choices;
}

async function valuesOf(kind: string | undefined, choices: string[] = [], workspace: string): Promise<Candidate[]> {
  if (kind === "session") return listSessions(workspace).map(({ id, title }) => [id, title]);
  if (kind !== "profile") return choices.map((choice) => [choice]);
  return Object.entries((await loadConfig(homeFolder())).profiles).map(([name, { model }]) => [name, model]);
}
