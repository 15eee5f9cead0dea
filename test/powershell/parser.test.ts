import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parsePowerShell } from "../../src/policy/commands/powershell/parser.ts";
import { readCases } from "../policy/workspace.ts";

// The lines arrive as data and are only parsed.
const COUNT_EFFECTS = `
foreach ($line in $input) {
  $errors = $null
  $text = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($line))
  $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
  $found = $tree.FindAll({ $args[0].GetType().Name -in 'CommandAst', 'FileRedirectionAst' }, $true)
  if ($errors) { -1 } else { @($found).Count }
}`;

function countEffects(node) {
  if (typeof node !== "object" || node === null) return 0;
  const own = (node.kind === "command" ? 1 : 0) + (node.outputs?.length ?? 0);
  return Object.values(node).reduce((sum, child) => sum + countEffects(child), own);
}

test("in what the subset accepts, it finds every command and redirection that PowerShell finds", () => {
  const cases = ["../cases/commands.jsonl", "more-commands.jsonl", "everyday-commands.jsonl"].flatMap(readCases);
  const piece = fc.constantFrom(
    "ls",
    "ni x",
    "$a",
    "$(",
    "@(",
    "@{a=",
    "<#",
    "#>",
    "-eq",
    "1",
    " ",
    " ",
    ..."'\"‘”`(){};|,.#>\n",
  );
  const noise = fc.sample(fc.array(piece, { minLength: 1, maxLength: 8 }), { seed: 7, numRuns: 5000 });
  const accepted = [...new Set([...cases.map(({ command }) => command), ...noise.map((pieces) => pieces.join(""))])]
    .map((line) => ({ line, ...parsePowerShell(line) }))
    .filter(({ unsupported, unbalanced }) => unsupported.length === 0 && !unbalanced);

  const input = accepted.map(({ line }) => Buffer.from(line).toString("base64")).join("\n");
  const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const output = execFileSync("pwsh", ["-NoProfile", "-Command", COUNT_EFFECTS], { input, env, encoding: "utf8" });
  const real = output.trim().split("\n").map(Number);

  expect(real).toHaveLength(accepted.length);
  expect(real.filter((count) => count > 0).length).toBeGreaterThan(500);
  const missed = accepted.filter(({ body }, index) => real[index] > countEffects(body));
  expect(missed.map(({ line }) => line)).toEqual([]);
}, 120_000);
