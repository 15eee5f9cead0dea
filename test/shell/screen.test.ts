import { expect, test } from "vitest";
import { Output } from "../../src/session/shell/output.ts";
import { onScreen } from "../../src/session/shell/screen.ts";

const leftOut = (count) => `[Earlier states of progress lines, ended by CR, are left out: ${count}.]\n`;

test.each([
  ["a\r\nb\r\n", "a\r\nb\r\n"],
  ["1%\r50%\r100%\r\ndone\r\r\nlast\r", "100%\ndone\nlast"],
  ["a long line\r\x1b[Kshort\n", "short\n"],
  ["a long line\x1b[2K\x1b[1G\x1b[32mok\x1b[0m", "ok"],
  ["wait |\b/\b-\bok", "wait ok"],
  ["a 1%\nb 1%\n\x1b[2Aa 99%\nb 99%\nend", "a 99%\nb 99%\nend"],
  ["kept\none\ntwo\n\x1b[2F\x1b[Jall\n", "kept\nall\n"],
  ["error\n\x1b[2J\x1b[Hwatching\r", "error\nwatching"],
  ["\x1b[9A\x1b[9Da\x1b[999999999Bb", "ab"],
])("%j shows as on a terminal", (output, shown) => expect(onScreen(output)).toBe(shown));

test("megabytes of progress do not push out a warning in their middle", async () => {
  const output = new Output();
  for (let count = 1; count <= 60_000; count++) {
    output.add(Buffer.from(`\rcopying ${count} ${"█".repeat(30)}${count === 30_000 ? "\nwarning: skipped\n" : ""}`));
  }
  output.add(Buffer.from("\nfinished\n"));

  const { text, dropped } = await output.take({ more: false });
  expect([text.replaceAll("█", ""), dropped]).toEqual([
    `${leftOut(59_998)}copying 30000 \nwarning: skipped\ncopying 60000 \nfinished\n`,
    0,
  ]);
});

test.each([
  ["one\rtwo\rthree\r", "one\ntwo\nthree\n"],
  ["name,share\ra,5%\rb,7%", "name,share\na,5%\nb,7%"],
  ["==> f\none\r\rtwo\rthree\r\nend\r\n", "==> f\none\n\ntwo\nthree\nend\r\n"],
  ["row 1\rrow 2\n", "row 1\nrow 2\n"],
  ["2020,5%\r2021,7%\n1/2/2020\r1/3/2020\n", "2020,5%\n2021,7%\n1/2/2020\n1/3/2020\n"],
  ["\rone\rtwo\n", "one\ntwo\n"],
  ["10%\r20%\r", `${leftOut(1)}20%`],
  ["\rstep 1\rstep 2", `${leftOut(1)}step 2`],
  [
    "got 1/3, 900 kB\rgot 2/3, 1 MB\rdisk is slow\rgot 3/3, 2 MB\n",
    `${leftOut(1)}got 2/3, 1 MB\ndisk is slow\ngot 3/3, 2 MB\n`,
  ],
])("returns in %j end lines unless they draw progress", async (printed, shown) => {
  const output = new Output();
  output.add(Buffer.from(printed));
  expect((await output.take({ more: false })).text).toBe(shown);
});

test("megabytes of a file with CR line ends keep their first and last lines", async () => {
  const output = new Output();
  for (let row = 1; row <= 80_000; row++) output.add(Buffer.from(`${row},${"x".repeat(40)}\r`));
  const { text, dropped } = await output.take({ more: false });
  expect(text.replaceAll("x", "")).toMatch(/^1,\n2,\n.*\n79999,\n80000,\n$/s);
  expect(dropped).toBeGreaterThan(0);
});
