// Preloaded into a run: the disk reports an error for the sync of a file that holds FAIL_SYNC_OF.
const fs = require("node:fs");

const { fdatasync } = fs;
fs.fdatasync = (file, done) => {
  const text = Buffer.alloc(fs.fstatSync(file).size);
  fs.readSync(file, text, 0, text.length, 0);
  const fault = Object.assign(new Error("EIO: i/o error, fdatasync"), { code: "EIO" });
  fdatasync(file, (error) => done(text.includes(process.env.FAIL_SYNC_OF) ? fault : error));
};
