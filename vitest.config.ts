import { defineConfig } from "vitest/config";
import { directImportsForVite } from "./scripts/direct-imports.js";

// A folder named here needs more than Node, or more time, and is run by a `test:*` script.
const suites = [
  "powershell",
  "browser",
  "desktop",
  "sandbox",
  "computer",
  "runtimes",
  "campaign",
  "package",
  "lark",
  "lanes",
  "soak",
  "clients",
  "terminal",
  "documents",
  "cli",
  "acp",
  "capabilities",
  "mcp",
  "workers",
];

const needs: Record<string, object> = {
  documents: { testTimeout: 120_000 },
  lanes: { testTimeout: 120_000 },
  clients: { testTimeout: 120_000 },
  lark: { testTimeout: 120_000 },
  computer: { testTimeout: 90_000 },
  runtimes: { globalSetup: "test/runtimes/install.ts", testTimeout: 240_000 },
  soak: { testTimeout: 600_000, fileParallelism: false },
  package: { testTimeout: 600_000, fileParallelism: false },
};

// Tests that hold on every model API. Their own suites use Chat Completions, and `test:wires` each of the others.
const onEveryWire = [
  "test/agent/*.test.ts",
  "test/context/cuts.test.ts",
  "test/cli/{crash,durability,real-task,receipts,scripts}.test.ts",
  "test/engine/{explain,history,subagents}.test.ts",
  "test/goals/supervisor.test.ts",
];

export default defineConfig({
  plugins: [directImportsForVite],
  test: {
    testTimeout: 30_000,
    hookTimeout: 60_000,
    globalSetup: "test/support/build.ts",
    projects: [
      {
        extends: true,
        test: { name: "core", include: ["test/**/*.test.ts"], exclude: suites.map((name) => `test/${name}/**`) },
      },
      ...suites.map((name) => ({
        extends: true,
        test: { name, include: [`test/${name}/**/*.test.ts`], ...needs[name] },
      })),
      ...["anthropic", "responses"].map((api) => ({
        extends: true,
        test: { name: api, include: onEveryWire, env: { LONGHAUL_API: api } },
      })),
    ],
  },
});
