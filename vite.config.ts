import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { directImportsForVite } from "./scripts/direct-imports.js";

export default defineConfig({
  root: "src/ui",
  base: "./",
  plugins: [directImportsForVite, react()],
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
