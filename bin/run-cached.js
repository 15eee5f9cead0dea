const { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

const DIST = join(__dirname, "../dist");

/**
 * Runs a bundle with the code that V8 compiled for it last time. Node's own cache is taken before any function has run,
 * and lies in the temporary folder, where a sandboxed command could write code for us to run outside the sandbox.
 */
exports.runCached = (name, whenWarm) => {
  const filename = join(DIST, name);
  const cache = join(DIST, "cache", `${name}-${statSync(filename).mtimeMs}-${process.version}`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (require, __dirname, __filename) {${readFileSync(filename).toString()}\n})`;
  const script = new Script(source, { filename, cachedData });

  let isSaved = script.cachedDataRejected === false;
  whenWarm(() => {
    if (!isSaved) save(cache, script.createCachedData());
    isSaved = true;
  });
  script.runInThisContext()(require("node:module").createRequire(filename), DIST, filename);
};

function save(cache, data) {
  try {
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(`${cache}.${process.pid}`, data, { flush: true });
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // An installation that we cannot write to only starts a little slower.
  }
}
