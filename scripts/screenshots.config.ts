import { defineConfig } from "vitest/config";

// Vitest runs the script so that it can share the tests' scripted model and browser.
export default defineConfig({
  test: { include: ["scripts/screenshots.ts"], globalSetup: "test/support/build.ts", testTimeout: 120_000 },
});
