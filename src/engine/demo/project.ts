import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const FAULT = "  const share = Math.round(cents / people);\n  return Array(people).fill(share);";

export const FIX = `  const share = Math.floor(cents / people);
  const leftOver = cents % people;
  return Array.from({ length: people }, (_, person) => share + (person < leftOver ? 1 : 0));`;

const FILES = {
  "README.md": "# Split\n\nSplits a bill among friends, to the cent. Check it with `node check.mjs`.\n",
  "split.mjs": `/** What each person pays, in cents. */\nexport function split(cents, people) {\n${FAULT}\n}\n`,
  "check.mjs": `import { split } from "./split.mjs";

let failed = 0;
for (const [cents, people] of [[9000, 3], [10000, 3], [1001, 2]]) {
  const paid = split(cents, people).reduce((sum, share) => sum + share);
  if (paid !== cents) failed++;
  console.log(paid === cents ? "ok  " : "FAIL", cents, "cents among", people, "people adds up to", paid);
}
console.log(failed ? failed + " of 3 checks fail" : "All 3 checks pass");
process.exitCode = failed ? 1 : 0;
`,
};

/** A new scratch folder that holds a tiny program with one real fault, and any more files. */
export function makeDemoFolder(more: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "longhaul-demo-"));
  for (const [name, content] of Object.entries({ ...FILES, ...more })) writeFileSync(join(folder, name), content);
  return folder;
}
