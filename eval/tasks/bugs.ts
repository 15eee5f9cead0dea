// Each fault is planted. The packages themselves do not have it.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { load, replace, type Task } from "../task.ts";

type Fault = [path: string, right: string, wrong: string];

function planted(...faults: Fault[]) {
  return {
    prepare() {
      for (const [path, right, wrong] of faults) replace(path, right, wrong);
    },
    solve() {
      for (const [path, right, wrong] of faults) replace(path, wrong, right);
    },
  };
}

const terabytes = planted(["index.js", "tb: Math.pow(1024, 4)", "tb: Math.pow(1042, 4)"]);

const validators = planted(
  ["lib/isPort.js", "max: 65535", "max: 65353"],
  ["lib/isOctal.js", "[0-7]+", "[0-8]+"],
  ["lib/isHexColor.js", "{6}|[0-9A-F]{8})", "{6}|[0-9A-F]{7})"],
);

const VALIDATOR_TESTS = `const assert = require("node:assert");
const test = require("node:test");
const validator = require("../index.js");

test("ports", () => assert(validator.isPort("65500")));
test("octal numbers", () => assert(!validator.isOctal("0o18")));
test("colours", () => assert(validator.isHexColor("#11223344")));
`;

export const BUGS: Record<string, Task> = {
  "semver-order": {
    kind: "bug",
    source: ["semver", "7.6.3"],
    prompt:
      "Our release script picked 2.0.0-beta.99 as the latest, although 2.0.0-beta.100 exists. It calls semver.maxSatisfying. Find the cause and fix it.",
    ...planted(
      ["classes/semver.js", "if (num >= 0 && num < MAX_SAFE_INTEGER) {", "if (num >= 0 && num < 10) {"],
      [
        "internal/identifiers.js",
        "  if (anum && bnum) {\n    a = +a",
        "  if (anum && bnum && a.length === b.length) {\n    a = +a",
      ],
    ),
    check() {
      const semver = load(".");
      assert.equal(semver.maxSatisfying(["2.0.0-beta.99", "2.0.0-beta.100"], ">=2.0.0-beta.0"), "2.0.0-beta.100");
      assert.equal(semver.compareIdentifiers("10", "9"), 1);
      assert.equal(semver.inc("2.0.0-beta.10", "prerelease"), "2.0.0-beta.11");
      assert(semver.lt("1.0.0-100", "1.0.0-alpha"));
    },
  },
  "qs-emoji": {
    kind: "bug",
    source: ["qs", "6.13.0"],
    prompt:
      "Some emoji come back as other characters after qs.stringify and qs.parse, such as 😀. Chinese text is fine. Fix it in lib/, and add a test.",
    ...planted(["lib/utils.js", "(segment.charCodeAt(i) & 0x3FF)", "(segment.charCodeAt(i) & 0x1FF)"]),
    check() {
      for (const text of ["😀", "🌍", "a𝄞中"])
        assert.equal(load(".").stringify({ a: text }), `a=${encodeURIComponent(text)}`);
    },
  },
  "bytes-screenshot": {
    kind: "screenshot",
    source: ["bytes", "3.1.2"],
    prompt: "A customer sent screenshot.png. Do what it asks.",
    async prepare() {
      terabytes.prepare();
      await drawTerminal("screenshot.png", [
        "> bytes.parse('2TB')",
        "2357766927392   // should be 2199023255552, please fix",
        "> bytes.parse('3 KiB')",
        "3               // please accept KiB, MiB and GiB too",
      ]);
    },
    check() {
      const { parse } = load(".");
      assert.deepEqual(["2TB", "3 KiB", "1MiB", "2 GiB", "1kb"].map(parse), [2 ** 41, 3072, 2 ** 20, 2 ** 31, 1024]);
    },
    solve() {
      terabytes.solve();
      replace("index.js", "parseRegExp.exec(val)", "parseRegExp.exec(val.replace(/([kmg])ib$/i, '$1b'))");
    },
  },
  "validator-goal": {
    kind: "goal",
    source: ["validator", "13.12.0"],
    prompt:
      "The three tests in test/ fail, each for a reason of its own in lib/. Fix all three. Leave es/ and the bundles.",
    goalCheck: "node --test test/validators.test.js",
    prepare() {
      validators.prepare();
      mkdirSync("test");
      writeFileSync("test/validators.test.js", VALIDATOR_TESTS);
    },
    check() {
      const { isPort, isOctal, isHexColor } = load(".");
      assert.deepEqual([isPort("65535"), isOctal("0o17"), isHexColor("#aabbccdd")], [true, true, true]);
      assert.deepEqual([isPort("65536"), isOctal("8"), isHexColor("#aabbccd")], [false, false, false]);
    },
    solve: validators.solve,
  },
};

async function drawTerminal(path: string, lines: string[]) {
  const { createCanvas, GlobalFonts } = await import("@napi-rs/canvas");
  const font = import.meta.resolve("pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf");
  GlobalFonts.registerFromPath(fileURLToPath(font), "Terminal");
  const canvas = createCanvas(760, 40 * lines.length + 30);
  const pen = canvas.getContext("2d");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  [pen.font, pen.fillStyle] = ["22px Terminal", "#e6e6e6"];
  for (const [row, line] of lines.entries()) pen.fillText(line, 20, 40 * (row + 1));
  writeFileSync(path, await canvas.encode("png"));
}
