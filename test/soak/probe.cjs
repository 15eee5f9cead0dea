// Loaded into the process under test. On SIGUSR2 it writes down what the process still holds.
const { readdirSync, renameSync, writeFileSync } = require("node:fs");

process.on("SIGUSR2", () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  const held = {
    megabytes: Math.round((heapUsed + external) / 1e5) / 10,
    files: readdirSync("/dev/fd").length,
    children: process.getActiveResourcesInfo().filter((kind) => kind === "ProcessWrap").length,
    handles: process.getActiveResourcesInfo().length,
  };
  writeFileSync(`${process.env.PROBE}.tmp`, JSON.stringify(held));
  renameSync(`${process.env.PROBE}.tmp`, process.env.PROBE);
});
