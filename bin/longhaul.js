#!/usr/bin/env node
// CommonJS and one bundle: the ES module loader alone would add a fifth to the start-up time.
const { subscribe } = require("node:diagnostics_channel");
const { runCached } = require("./run-cached.js");

const command = process.argv.slice(2).find((word, at, all) => !word.startsWith("-") && all[at - 1] !== "--workspace");

// A run is warm once the model has answered.
if (process.argv[2] === "run") runCached("run.cjs", (save) => subscribe("http.client.response.finish", save));
else runCached(command === "chat" ? "chat.cjs" : "cli.cjs", (save) => process.on("exit", save));
