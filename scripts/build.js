import { readFileSync } from "node:fs";
import { build } from "esbuild";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

// Needed before the first model request, so bundled. Every other package loads from node_modules on first use.
const bundled = ["zod", "commander", "proxy-from-env"];

const forNode = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(manifest.dependencies).filter((name) => !bundled.includes(name)),
  logLevel: "warning",
};

await Promise.all([
  build({
    ...forNode,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.cjs",
    minifyWhitespace: true,
    minifySyntax: true,
    define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
  }),
  build({
    ...forNode,
    entryPoints: ["src/agent/index.ts"],
    outfile: "dist/agent.js",
    format: "esm",
    packages: "external",
  }),
]);
