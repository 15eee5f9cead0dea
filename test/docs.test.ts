import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commandLine, reference } from "../scripts/reference.ts";

const pages = [
  "README.md",
  "README.zh.md",
  "CHANGELOG.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" }).flatMap((name) =>
    name.endsWith(".md") ? [join("docs", name)] : [],
  ),
];

const anchorsOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link in the docs leads to a file and a heading that exist", () => {
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

/** The first word of a command line that names no command or option, if there is one. */
function unknownWord(program, line) {
  let command = program;
  for (const word of line.replace(/"[^"]*"/g, "TEXT").split(/ +/)) {
    const child = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    const options = [...program.options, ...command.options].flatMap(({ long, short }) => [long, short]);
    const isCommand = command.commands.length > 0 && /^[a-z][a-z-]*$/.test(word);
    if (child) command = child;
    else if (isCommand || (/^--[a-z-]+$/.test(word) && !options.includes(word))) return word;
  }
}

test("every command line in the docs names commands and options that exist", async () => {
  const program = await commandLine();
  const lines = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/(?:^|`|\| )longhaul ([^`#|\n]+)/gm)].map(([, line]) => ({ page, line })),
  );
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter(({ line }) => unknownWord(program, line))).toEqual([]);
});

test("the reference is as the code makes it; if not, run npm run reference", async () => {
  await expect(await reference()).toMatchFileSnapshot("../docs/reference.md");
});
