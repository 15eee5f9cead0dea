import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { directImportsForEsbuild } from "./direct-imports.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

// Needed before the first model request, so bundled. Every other package loads from node_modules on first use.
const bundled = ["zod", "commander", "p-limit", "proxy-from-env"];

const SECRET_RULES = "@secretlint/secretlint-rule-preset-recommend";

const TERMINAL_LIBRARY = "node_modules/@earendil-works/pi-tui";

const forNode = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(manifest.dependencies).filter((name) => !bundled.includes(name)),
  logLevel: "warning",
  plugins: [directImportsForEsbuild],
};

const asCommonJs = {
  ...forNode,
  define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
};
const asModule = { ...forNode, format: "esm", packages: "external", splitting: true };

/** Leaves the code of these commands out of a bundle. It is loaded from a bundle of its own, or never. */
function without(commands) {
  return {
    name: "without-commands",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\/[\w/-]+\.ts$/ }, ({ path, importer, kind }) => {
        const isCommand = kind === "dynamic-import" && /cli.(main|\w+.\w+-commands)\.ts$/.test(importer);
        return isCommand && commands(path) ? { path: path.replace(/ts$/, "js"), external: true } : undefined;
      });
    },
  };
}

/** Node takes a millisecond or more to load each of these, and a run may never need them. They load on first use. */
const lazyBuiltins = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve(
      { filter: /^node:(child_process|fs\/promises|https|readline|readline\/promises|zlib)$/ },
      ({ path, namespace }) => (namespace === "lazy" ? undefined : { path, namespace: "lazy" }),
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => ({
      contents: `let loaded;
      for (const name of ${JSON.stringify(Object.keys((await import(path)).default))})
        Object.defineProperty(exports, name, { enumerable: true, get: () => (loaded ??= require("${path}"))[name] });`,
    }));
  },
};

const commandLine = {
  ...asCommonJs,
  entryPoints: ["src/cli/main.ts"],
  minifyWhitespace: true,
  minifySyntax: true,
  // bin/run-cached.js gives a bundle `require` but no `import()`.
  supported: { "dynamic-import": false },
};

// Chunks are named by their content, so old ones would pile up in a release.
if (process.argv.includes("--clean")) rmSync("dist", { recursive: true, force: true });
else rmSync("dist/cache", { recursive: true, force: true });

await Promise.all([
  build({
    ...commandLine,
    outfile: "dist/cli.cjs",
    plugins: [directImportsForEsbuild, lazyBuiltins, without((path) => /\/(serve|open|chat)\.ts/.test(path))],
  }),
  // The same program again, so that `longhaul run` parses the agent alone.
  build({
    ...commandLine,
    outfile: "dist/run.cjs",
    minifyIdentifiers: true,
    plugins: [directImportsForEsbuild, lazyBuiltins, without((path) => path !== "./work/run.ts")],
  }),
  // And for `longhaul chat`. Its terminal library asks for a newer Node than it needs, so it is built in too.
  build({
    ...commandLine,
    outfile: "dist/chat.cjs",
    external: forNode.external.filter((name) => name !== "diff"),
    minifyIdentifiers: true,
    define: { ...commandLine.define, "import.meta.url": "__fileUrl" },
    banner: {
      js: `/* Includes pi-tui, (c) Mario Zechner, and marked, (c) MarkedJS and Christopher Jeffrey. Both are under the MIT licence. */
const __fileUrl = require("node:url").pathToFileURL(__filename).href;`,
    },
    plugins: [directImportsForEsbuild, lazyBuiltins, without((path) => path !== "./chat/chat.ts")],
  }),
  build({
    ...asModule,
    entryPoints: {
      agent: "src/session/library.ts",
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
      "pi-extension": "src/session/backends/managed/pi/extension.ts",
      "dsh-plugin": "src/session/backends/managed/dsh/plugin.ts",
    },
    outdir: "dist",
  }),
  // It is copied into the home folder, and takes all but its native library along.
  build({
    ...asCommonJs,
    entryPoints: ["src/capabilities/computer/executor/main.ts"],
    outfile: "dist/computer-executor.cjs",
    external: Object.keys(manifest.optionalDependencies),
  }),
  // The package asks for a newer Node than its rules need, so it is built in and not installed.
  build({
    ...asCommonJs,
    entryPoints: [SECRET_RULES],
    outfile: "dist/secret-rules.cjs",
    banner: { js: `/*\n${readFileSync(`node_modules/${SECRET_RULES}/LICENSE`, "utf8")}*/` },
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
    entryPoints: ["src/workspace/documents/reader/main.ts"],
    outfile: "dist/document-reader.cjs",
    packages: "external",
  }),
  // The docx package is twenty times the size of what is used of it, and one of its own asks for a newer Node.
  build({
    ...asCommonJs,
    entryPoints: ["src/workspace/documents/writer/main.ts"],
    outfile: "dist/document-writer.cjs",
    minify: true,
    banner: {
      js: "/* Includes docx, (c) Dolan Miu; fflate, (c) Arjun Barrett; unified, remark and micromark, (c) Titus Wormer; and remark-cjk-friendly, (c) Tatsunori Uchino. All are under the MIT licence. */",
    },
  }),
]);

// The fonts that a PDF embeds, in two of their nine weights.
for (const [family, files] of [
  ["noto-sans-sc", /-(\d+|latin)-[47]00-normal\.woff$/],
  ["roboto-mono", /-latin-400-normal\.woff$/],
]) {
  const folder = `node_modules/@fontsource/${family}`;
  cpSync(`${folder}/files`, "dist/fonts", {
    recursive: true,
    filter: (path) => path.endsWith("files") || files.test(path),
  });
  copyFileSync(`${folder}/LICENSE`, `dist/fonts/LICENSE-${family}`);
}

// With this, a Windows console reports pastes and Shift+Tab.
cpSync(`${TERMINAL_LIBRARY}/native/win32/prebuilds`, "dist/native/win32/prebuilds", { recursive: true });
// esbuild leaves other characters in regular expressions, and just one makes V8 decode and keep the whole file as UTF-16.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync("dist/run.cjs", readFileSync("dist/run.cjs", "utf8").replace(/[\u0080-\uffff]/g, escaped));

copyFileSync("src/desktop/icon.png", "dist/icon.png");
