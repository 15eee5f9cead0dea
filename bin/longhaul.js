#!/usr/bin/env node
// CommonJS and one bundle: the ES module loader alone would add a fifth to the start-up time.
const { subscribe } = require("node:diagnostics_channel");
const { runCached } = require("./run-cached.js");

// A run is warm once the model has answered.
if (process.argv[2] === "run") runCached("run.cjs", (save) => subscribe("http.client.response.finish", save));
else runCached("cli.cjs", (save) => process.on("exit", save));
