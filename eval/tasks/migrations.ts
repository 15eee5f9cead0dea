import assert from "node:assert/strict";
import { existsSync, globSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { read, replace, type Task } from "../task.ts";

const modules = () => globSync("es/**/*.js");

/** Adds what Node's own loader needs, and bundlers guess. */
function completeImports() {
  for (const path of modules()) {
    const complete = (_: string, from: string, target: string) =>
      `${from}${target}${existsSync(join(dirname(path), `${target}.js`)) ? ".js" : ""}`;
    writeFileSync(path, read(path).replace(/(from ['"])(\.[^'"]*)/g, complete));
  }
  writeFileSync("es/package.json", '{ "type": "module" }\n');
}

const loadModule = async (path: string) => await import(pathToFileURL(path).href);

export const MIGRATIONS: Record<string, Task> = {
  // Its 105 files hold 190,000 characters, about twice the default context.
  "validator-errors": {
    kind: "migration",
    source: ["validator", "13.12.0"],
    prompt:
      'Migrate es/, and only that, in two ways. First, Node itself must be able to import es/index.js, with no bundler. Second, a type error must say who refused the value: assertString takes the name of the function that calls it, and its message becomes "NAME: Expected a string but received a TYPE". Every caller must pass its own name, also where a file has several functions.',
    async check() {
      const { default: validator } = await loadModule("es/index.js");
      assert(validator.isEmail("a@example.com") && !validator.isUUID("x") && validator.isAlpha("abc"));
      const names = [
        "isEmail",
        "isAlpha",
        "isISO6346",
        "isMobilePhone",
        "escape",
        "isIBAN",
        "isTaxID",
        "isURL",
        "ltrim",
      ];
      for (const name of names)
        assert.throws(() => validator[name](7), { message: `${name}: Expected a string but received a number` });
      for (const path of modules().filter((each) => basename(each) !== "assertString.js"))
        assert.doesNotMatch(read(path), /assertString\(\w+\)/, `${path} passes no name.`);
    },
    solve() {
      completeImports();
      for (const path of modules().filter((each) => basename(each) !== "assertString.js")) {
        const text = read(path);
        const callerAt = (at: number) =>
          [...text.slice(0, at).matchAll(/^(?:export )?(?:default )?function (\w+)/gm)].at(-1)?.[1];
        writeFileSync(
          path,
          text.replace(/assertString\((\w+)\)/g, (_, value, at) => `assertString(${value}, '${callerAt(at)}')`),
        );
      }
      replace("es/lib/util/assertString.js", "assertString(input)", "assertString(input, name)");
      replace("es/lib/util/assertString.js", 'TypeError("Expected', 'TypeError(name + ": Expected');
    },
  },
};
