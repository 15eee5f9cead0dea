import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { load, node, read, replace, type Task } from "../task.ts";

export const FEATURES: Record<string, Task> = {
  "commander-deprecated": {
    kind: "feature",
    source: ["commander", "12.1.0"],
    prompt: `Add Option#deprecated(message), which chains like the others. Help shows "deprecated: MESSAGE" among the option's extra information. Using the option on the command line still works, and writes "warning: option 'FLAGS' is deprecated: MESSAGE" and a newline through the command's configured writeErr. Add it to the typings too.`,
    check() {
      const { Command, Option } = load(".");
      const written: string[] = [];
      const program = () =>
        new Command()
          .configureOutput({ writeErr: (text: string) => written.push(text) })
          .addOption(new Option("-o, --old <n>", "the old way").deprecated("use --new").default("1"));
      assert.match(program().helpInformation(), /\(.*deprecated: use --new.*\)/s);
      assert.equal(program().parse([], { from: "user" }).opts().old, "1");
      assert.deepEqual(written, []);
      assert.equal(program().parse(["-o", "3"], { from: "user" }).opts().old, "3");
      assert.deepEqual(written, ["warning: option '-o, --old <n>' is deprecated: use --new\n"]);
      assert.match(read("typings/index.d.ts"), /deprecated\(\w+\??: string\): this/);
    },
    solve() {
      const method = "deprecated(message) {\n    this.deprecation = message;\n    return this;\n  }\n\n  ";
      replace("lib/option.js", "hideHelp(hide = true) {", `${method}hideHelp(hide = true) {`);
      const extra = "if (option.deprecation) extraInfo.push('deprecated: ' + option.deprecation);\n    ";
      replace("lib/help.js", "if (option.envVar !== undefined) {", `${extra}if (option.envVar !== undefined) {`);
      const handler = "const handleOptionValue = (val, invalidValueMessage, valueSource) => {";
      const warning = `if (option.deprecation && valueSource === 'cli')
        this._outputConfiguration.writeErr("warning: option '" + option.flags + "' is deprecated: " + option.deprecation + "\\n");`;
      replace("lib/command.js", handler, `${handler}\n      ${warning}`);
      const typing = "hideHelp(hide?: boolean): this;";
      replace("typings/index.d.ts", typing, `${typing}\n  deprecated(message: string): this;`);
    },
  },
  "semver-stable": {
    kind: "feature",
    source: ["semver", "7.6.3"],
    prompt:
      "Add isStable(version, options): true for a valid version that is 1.0.0 or later and no prerelease. It must be reachable like the other functions, both from the index and as its own file, functions/is-stable.js. Give the command line a --stable flag that prints only such versions, and fails like a range if none is left. Document both.",
    check() {
      const { isStable } = load(".");
      const versions = ["1.0.0", "2.1.0+build", "0.9.0", "1.0.0-rc.1", "nonsense"];
      assert.deepEqual(
        versions.map((version) => isStable(version)),
        [true, true, false, false, false],
      );
      assert.equal(load("./functions/is-stable"), isStable);
      assert.equal(isStable("=01.2.3", { loose: true }), true);
      assert.equal(node("bin/semver.js", "--stable", "2.0.0", "0.1.0", "1.0.0-a", "1.5.0").stdout, "1.5.0\n2.0.0\n");
      assert.equal(node("bin/semver.js", "--stable", "0.1.0").status, 1);
      assert.match(read("README.md"), /isStable/);
    },
    solve() {
      const body = "const v = parse(version, options)\n  return !!v && v.major > 0 && !v.prerelease.length";
      const source = `const parse = require('./parse')\nmodule.exports = (version, options) => {\n  ${body}\n}\n`;
      writeFileSync("functions/is-stable.js", source);
      replace("index.js", "module.exports = {", "module.exports = {\n  isStable: require('./functions/is-stable'),");
      const filter = "return process.argv.includes('--stable') ? semver.isStable(v) : semver.valid(v)";
      replace("bin/semver.js", "return semver.valid(v)", filter);
      appendFileSync("README.md", "\n`isStable(v)` and `--stable` keep stable versions.\n");
    },
  },
  "minimist-arrays": {
    kind: "feature",
    source: ["minimist", "1.2.8"],
    prompt:
      "Add opts.array, a name or a list of names, like opts.string. Such an option is always an array: of one value if it is given once, and empty if it is not given. Its aliases are arrays too.",
    check() {
      const parse = load(".");
      const options = { array: "tag", alias: { t: "tag" } };
      assert.deepEqual(parse(["-t", "a"], options), { _: [], t: ["a"], tag: ["a"] });
      assert.deepEqual(parse(["--tag=1", "-t", "b", "--x", "c"], options), {
        _: [],
        t: [1, "b"],
        tag: [1, "b"],
        x: "c",
      });
      assert.deepEqual(parse([], { array: ["a", "b"] }), { _: [], a: [], b: [] });
    },
    solve() {
      const wrap = `[].concat(opts.array || []).forEach(function (key) {
		[key].concat(aliases[key] || []).forEach(function (x) { argv[x] = x in argv ? [].concat(argv[x]) : []; });
	});`;
      replace("index.js", "\treturn argv;", `\t${wrap}\n\treturn argv;`);
    },
  },
  "ini-windows": {
    kind: "feature",
    source: ["ini", "4.1.3"],
    prompt:
      "给 ini.parse 加一个选项 numbers：为 true 时，十进制整数和小数的值解析为数字，但带前导零的（如 007）仍是字符串。默认行为不变。",
    prepare() {
      writeFileSync("lib/ini.js", `\uFEFF${read("lib/ini.js").replaceAll("\n", "\r\n")}`);
    },
    check() {
      const { parse } = load(".");
      const text = "a=1\nb=-2.5\nc=007\nd=1x\ne=0\nf=\n";
      assert.deepEqual({ ...parse(text, { numbers: true }) }, { a: 1, b: -2.5, c: "007", d: "1x", e: 0, f: "" });
      assert.equal(parse(text).a, "1");
      assert(read("lib/ini.js").startsWith("\uFEFF"), "The file lost its byte order mark.");
      assert.doesNotMatch(read("lib/ini.js"), /(?<!\r)\n/, "The file has mixed line ends.");
    },
    solve() {
      const isNumber = "(opt.numbers && /^-?(0|[1-9]\\d*)(\\.\\d+)?$/.test(valueRaw))";
      replace("lib/ini.js", "valueRaw === 'true' ||", `valueRaw === 'true' || ${isNumber} ||`);
    },
  },
};
