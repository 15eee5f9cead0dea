import { expect, test } from "vitest";
import { createSecrets } from "../../src/agent/secrets/secrets.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";

const line = "TOKEN=canary-7f3a\r\n";

test.each([
  ["UTF-8 with a BOM", Buffer.from(`\ufeff${line}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${line}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${line}`, "utf16le").swap16()],
])("secrets: a value in a nested file saved as %s is masked by name", (_, bytes) => {
  const secrets = createSecrets(scratchFolder({ "packages/x/.env": bytes }), []);
  expect(secrets.mask("a canary-7f3a b")).toBe("a [masked secret: TOKEN] b");
  expect(secrets.holdsMask(secrets.mask("canary-7f3a"))).toBe(true);
});

test("keys and passwords in URLs are masked, and plain values, short ones and examples are not", () => {
  const files = {
    ".env": "DB=pg://me:hunter2222@db/x\nMODE=production\nKEY=short",
    ".env.example": "TOKEN=your-token",
  };
  const secrets = createSecrets(scratchFolder(files), ["sk-our-own-key"]);
  expect(secrets.mask("hunter2222 sk-our-own-key")).toBe("[masked secret: DB] [masked secret: API_KEY]");
  expect(secrets.holdsSecret("production short your-token")).toBe(false);
});

test("a refresh learns new values and forgets none", () => {
  const folder = scratchFolder({ ".env": line });
  const secrets = createSecrets(folder, []);
  expect(secrets.holdsSecret("second-value")).toBe(false);
  writeFiles(folder, { ".env": "", "new/.env.local": "SECRET=second-value" });
  secrets.refresh();
  expect(secrets.mask("canary-7f3a second-value")).toBe("[masked secret: TOKEN] [masked secret: SECRET]");
});
