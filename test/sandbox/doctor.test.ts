import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";

test("where AppArmor forbids bubblewrap's namespaces, doctor gives the command that mends it", async () => {
  // What bubblewrap says on Ubuntu 24.04.
  const programs = scratchFolder({
    bwrap: "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1",
  });
  chmodSync(`${programs}/bwrap`, 0o755);
  const cli = await startCli();
  const { stdout } = await cli.run(["doctor"], { env: { PATH: `${programs}:${process.env.PATH}` } });
  expect(stdout).toMatch(
    /AppArmor.*sudo apt install apparmor-profiles && .*bwrap-userns-restrict.* && sudo apparmor_parser -r/,
  );
});
