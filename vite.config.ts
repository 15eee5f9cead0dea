import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { directImportsForVite } from "./scripts/direct-imports.js";

/** KaTeX lists each font in three formats, and every browser that we target reads the first. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: {
    filter: { id: /katex\.min\.css$/ },
    handler: (css) => css.replace(/,url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ""),
  },
};

export default defineConfig({
  root: "src/ui",
  base: "./",
  plugins: [directImportsForVite, woff2Only, react()],
  logLevel: "warn",
  worker: { format: "es" },
  build: {
    outDir: "../../dist/ui",
    emptyOutDir: true,
    // The first versions with `light-dark()`, which the colour tokens use.
    target: ["chrome123", "firefox120", "safari17.5"],
    // The content security policy allows nothing inline.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // The page loads from the same machine.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
