import { expect, test } from "vitest";
import { inReadingOrder, readingOf } from "../../src/capabilities/computer/executor/layout.ts";
import { namesSecret } from "../../src/capabilities/computer/executor/secret-names.ts";

/** Rows are parted by "/". "_" is a field, "." a gap, and any other word a label. */
function formOf(drawing: string) {
  return drawing.split(" / ").flatMap((row, y) =>
    row.split(" ").flatMap((word, x) => {
      const box = { x: x * 100, y: y * 30, width: 90, height: 24 };
      return word === "." ? [] : [word === "_" ? { kind: "field", box } : { kind: "label", text: word, box }];
    }),
  );
}

test.each([
  ["User _ / Password _ / Note _", "User Password Note"],
  ["User / _ / Password / _ / Note / _", "User Password Note"],
  ["User _ Password _", "User Password"],
  ["User Password / _ _", "User Password"],
  ["_ User / _ Password", "? ?"],
  ["Heading _ User _ Password", "Heading ?"],
  ["Heading / _ / Password / _ / User", "? Password"],
  [". Password / Required _", "?"],
  ["Name _ / _", "Name none"],
])("the fields of %s read as %s", (drawing, expected) => {
  const form = formOf(drawing);
  const readings = form
    .filter(({ kind }) => kind === "field")
    .map((field) => readingOf(field, form, (text) => text === "Password"));
  expect(readings.map(({ label = "none", isBesideSecret }) => (isBesideSecret ? "?" : label)).join(" ")).toBe(expected);
});

test("a label names a secret in other languages, and where it is a key or a card's code", () => {
  const secret = [
    "密碼",
    "Passwort:",
    "Mot de passe",
    "パスワード",
    "API token *",
    "api_key",
    "App Secret (required)",
    "CVV",
  ];
  const plain = ["Max tokens", "Token limit", "Secret Santa", "Key points", "Secretary", "Shipping", "Passport"];
  expect([...secret, ...plain].filter(namesSecret)).toEqual(secret);
});

test("a label comes before the tall field that it is centred on, and what has no place comes last", () => {
  const [label, field, below, nowhere] = [
    { box: { x: 0, y: 40, width: 50, height: 20 } },
    { box: { x: 60, y: 0, width: 50, height: 100 } },
    { box: { x: 0, y: 100, width: 50, height: 20 } },
    {},
  ];
  expect(inReadingOrder([nowhere, below, field, label])).toEqual([label, field, below, nowhere]);
});
