// Loaded before the program: kills it just after its nth change to the disk.
const fs = require("node:fs");

let left = Number(process.env.KILL_AT);

for (const name of ["mkdirSync", "writeFileSync", "renameSync", "rmSync", "rmdirSync"]) {
  const change = fs[name];
  fs[name] = (...args) => {
    const result = change(...args);
    if (--left === 0) process.kill(process.pid, "SIGKILL");
    return result;
  };
}
