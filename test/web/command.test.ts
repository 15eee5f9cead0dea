import { expect, test } from "vitest";
import { loadKey } from "../../src/system/keys.ts";
import { startCli } from "../support/cli.ts";

test("search set takes a key from a file that Windows PowerShell saved as UTF-16", async () => {
  const cli = await startCli();
  const input = Buffer.from("\uFEFFbrave-key-1\r\n", "utf16le");

  expect(await cli.run(["search", "set", "brave", "--url", "http://search.test"], { input })).toMatchObject({
    status: 0,
  });

  expect(await loadKey(cli.home, "search brave at http://search.test")).toBe("brave-key-1");
});
