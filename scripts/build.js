import { copyFileSync, readFileSync, rmSync } from "node:fs";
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

const asCommonJs = {
  ...forNode,
  define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
};
const asModule = { ...forNode, format: "esm", packages: "external", splitting: true };

// The engine and its server are bundles of their own, so that `longhaul run` does not have to parse them.
const engineApart = {
  name: "engine-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(serve|open)\.ts$/ }, ({ path, importer }) =>
      /cli.main\.ts$/.test(importer) ? { path: path.replace(/ts$/, "js"), external: true } : undefined,
    );
  },
};

// Chunks are named by their content, so old ones would pile up in a release.
if (process.argv.includes("--clean")) rmSync("dist", { recursive: true, force: true });

await Promise.all([
  build({
    ...asCommonJs,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.cjs",
    plugins: [engineApart],
    minifyWhitespace: true,
    minifySyntax: true,
  }),
  build({
    ...asModule,
    entryPoints: {
      agent: "src/agent/index.ts",
      serve: "src/cli/serve.ts",
      open: "src/cli/open.ts",
      desktop: "src/desktop/main.ts",
    },
    outdir: "dist",
  }),
  // Pi and dsh each load one file.
  build({
    ...forNode,
    format: "esm",
    entryPoints: {
      "pi-extension": "src/control/managed/pi/extension.ts",
      "dsh-plugin": "src/control/managed/dsh/plugin.ts",
    },
    outdir: "dist",
  }),
  // A sandboxed preload can require nothing but Electron.
  build({
    ...asCommonJs,
    entryPoints: ["src/desktop/preload.ts"],
    outfile: "dist/preload.cjs",
    external: ["electron"],
  }),
  build({
    ...asCommonJs,
    entryPoints: ["./src/agent/workspace/document-reader/main"],
    outfile: "dist/document-reader.cjs",
    packages: "external",
  }),
]);

copyFileSync("src/desktop/icon.png", "dist/icon.png");
