#!/usr/bin/env node
// CommonJS and one bundle: the ES module loader alone would add a fifth to the start-up time.
require("node:module").enableCompileCache?.();
require(process.argv[2] === "run" ? "../dist/run.cjs" : "../dist/cli.cjs");
