import type { Writable } from "node:stream";
import type { ShellKind } from "../../protocol/index.ts";

/** How a shell is started ahead of time, and then given a command. */
type Dialect = {
  /** `alone`: the shell has a process namespace to itself. */
  args(options: { marker: string; alone: boolean }): string[];
  send(input: Writable, folder: string, command: string): void;
};

const BASH_FUNCTIONS = String.raw`
marker=$1 alone=$2
exec 3>&1 2>/dev/null
# Job control gives each command its own process group, so "kill 0" spares the launcher.
set -m

receive() {
  set +m
  IFS= read -r -d '' folder && IFS= read -r -d '' || { kill $$; exit; }
  exec </dev/null 2>&3 3>&-
  cd -- "$folder" || exit
  unset -f receive left_something report
  unset marker alone folder newest pid code
  SECONDS=0
}

left_something() {
  if [ "$alone" ]; then kill -0 -1; return; fi
  # Any process that is younger than the command may be its child. When in doubt, say yes.
  read -r _ _ _ _ newest </proc/loadavg && ((newest >= $! && newest < $! + 500)) || return 0
  for ((pid = $! + 1; pid <= newest; pid++)); do [ -e /proc/$pid ] && return 0; done
  return 1
}

report() {
  wait $!
  code=$?
  left_something && exit $code
  printf '\1%s %d\n' $marker $code
}
`;

/**
 * Forks a fresh subshell for each command, which costs a fraction of starting a program from Node.
 * It ends a command's output with the marker and the exit code. If the command may have left a process behind, it
 * exits with that code instead, so that the output and the process tree stay that command's own.
 * It is one line, so that bash numbers a command's lines from 1 in its errors.
 */
const BASH_LAUNCHER = 'eval "$3"; set --; while :; do (receive; eval "unset REPLY; $REPLY") & report; done';

/** Linux takes no longer argument. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

/** In a subshell `$$` is the launcher, so a command that uses it gets a bash of its own. */
function withOwnProcessId(command: string): string {
  if (!/\$\{?\$/.test(command) || Buffer.byteLength(command) > MAX_ARGUMENT_BYTES) return command;
  return `exec "$BASH" --norc -c -- '${command.replaceAll("'", "'\\''")}' bash`;
}

const POWERSHELL_OPTIONS = ["-NoLogo", "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "RemoteSigned"];

/** That mode refuses nearly every line of the launcher, and would go on to exit with 0. */
const CONSTRAINED =
  "No command can run: policy on this computer puts PowerShell in Constrained Language Mode. " +
  "Ask its administrator, or install Git for Windows and set shell to bash in config.json.";

/**
 * Runs one command and exits: a PowerShell that ran several would carry variables, modules and types from one to the
 * next. There are no double quotes here, because Windows PowerShell drops them from its command line.
 */
const POWERSHELL_LAUNCHER = String.raw`
if ($ExecutionContext.SessionState.LanguageMode -ne 'FullLanguage') { '${CONSTRAINED}'; exit 126 }
$ProgressPreference = 'SilentlyContinue'
$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }
# Loads the common modules and the formatter while nobody is waiting.
$null = Get-Item . | Out-String

# A return, or a break outside a loop, would skip a last line. Only then is the text wrapped, since errors quote it.
function Add-Verdict($text) {
  # Parsed alone first, so that a syntax error quotes the command and not what is added here.
  $body = [scriptblock]::Create($text).Ast.EndBlock
  $gap = [Environment]::NewLine * 2
  $verdict = '$LonghaulSucceeded = $?'
  if ($text -notmatch '\b(return|break|continue)\b' -or -not $body.Statements) { return $text + $gap + $verdict }
  $start = ($body.Statements + $body.Traps).Extent.StartOffset | Sort-Object | Select-Object -First 1
  $text.Insert($start, 'begin { do { ') + $gap + $verdict + ' } while ($false) } end { $LonghaulLeftWell = $? }'
}

function Receive-Command {
  $folder, $text = $OutputEncoding.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd())) -split [char]0
  Set-Location -LiteralPath $folder -ErrorAction Stop
  [Environment]::CurrentDirectory = $folder
  $text = Add-Verdict $text
  if ($text -notmatch '\bexit\b') { return [scriptblock]::Create($text) }

  # Outside a script file, exit discards a table that is still being laid out.
  $file = [IO.Path]::GetTempPath() + [guid]::NewGuid() + '.ps1'
  [IO.File]::WriteAllText($file, $text, [Text.Encoding]::UTF8)
  $script = Get-Command $file
  $null = $script.ScriptBlock
  try { $script.ValidateScriptInfo($Host) } catch { [IO.File]::Delete($file); return [scriptblock]::Create($text) }
  $script
}

try { $LonghaulCommand = Receive-Command } catch { $_.Exception.GetBaseException().Message; exit 1 }
# Windows refuses a script whose file is gone. It looks when the pipeline is built, so the first stage may delete it.
& { begin { if ($LonghaulCommand.Path) { [IO.File]::Delete($LonghaulCommand.Path) } } } |
. $LonghaulCommand | Out-Default
# False if PowerShell refused to start the command.
$LonghaulRan = $?
# The command may have turned it on, and the variables below may be unset.
Set-StrictMode -Off
if ($LonghaulSucceeded) { exit 0 }
# Also after an early return, which often follows a message about the program that failed.
if ($LASTEXITCODE) { exit $LASTEXITCODE }
# Windows PowerShell takes a program's redirected standard error for a failure, whatever its exit code.
if ($Error.Count -and $Error[0].FullyQualifiedErrorId -like 'NativeCommandError*') { exit 0 }
exit [int]($LonghaulSucceeded -eq $false -or $LonghaulLeftWell -eq $false -or -not $LonghaulRan)
`;

export const DIALECTS: Record<ShellKind, Dialect> = {
  bash: {
    args: ({ marker, alone }) => ["--norc", "-c", BASH_LAUNCHER, "bash", marker, alone ? "yes" : "", BASH_FUNCTIONS],
    // The ASCII before each NUL keeps a multi-byte character from swallowing it in a legacy locale.
    send: (input, folder, command) => input.write(`${folder}/\0${withOwnProcessId(command)}\n\0`),
  },
  powershell: {
    args: () => [...POWERSHELL_OPTIONS, "-Command", POWERSHELL_LAUNCHER],
    send: (input, folder, command) => input.end(Buffer.from(`${folder}\0${command}`).toString("base64")),
  },
};
