import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mostSevere } from "../../src/policy/effects.ts";
import { alwaysAsks } from "../../src/protocol/policy.ts";
import { scratchFolder } from "../support/folder.ts";

export function scopeOf(workspace) {
  return { workdir: workspace, home: join(workspace, "..", "longhaul-home") };
}

export function git(folder, ...args) {
  return execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd: folder,
    stdio: "pipe",
  });
}

/** A repository whose secrets are untracked, and lie in `.env*` files and `certs/`. */
export function projectFolder() {
  const plain = [
    "README.md",
    "notes.txt",
    "package.json",
    ".env.example",
    "src/index.ts",
    "src/server.ts",
    "tests/a.test.ts",
  ];
  const more = ["docs/ops.md", "logs/app.log", "data/users.json", "文档/需求说明.md", "packages/core/package.json"];
  const secret = [".env", "packages/core/.env.production", "certs/server.key"];
  const folder = scratchFolder({
    ...Object.fromEntries([...plain, ...more, ...secret].map((path) => [path, "text\n"])),
    ".gitignore": ".env\n.env.production\ncerts/\n",
  });
  git(folder, "init");
  git(folder, "add", "-A");
  return folder;
}

/** Tells apart the writes that "Allow this turn" covers from those that always ask, and reads that pass through secrets. */
export function outcome(effects) {
  const worst = mostSevere(effects);
  if (worst.class === "read" && effects.some((effect) => effect.masked)) return "masked";
  return worst.class === "write" && alwaysAsks(worst.reason) ? "asks" : worst.class;
}

export function readCases(name) {
  const lines = readFileSync(join(import.meta.dirname, name), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}
