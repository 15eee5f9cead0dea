// Loaded before the program: kills it just after the nth write that matches a pattern.
const fs = require("node:fs");

const write = fs.writeFileSync;
const pattern = new RegExp(process.env.KILL_ON);
let left = Number(process.env.KILL_AT);

fs.writeFileSync = (file, data, options) => {
  write(file, data, options);
  if (pattern.test(data) && --left === 0) process.kill(process.pid, "SIGKILL");
};
