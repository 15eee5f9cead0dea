import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { RESEARCH_PROMPT, RESEARCH_REPORT, startResearch } from "../support/research.ts";

test("/github-project-research searches, reads, has workers write sections, and ends in one report", {
  timeout: 90_000,
}, async () => {
  const research = await startResearch();
  const cli = await startCli(research.script);
  writeFileSync(join(cli.home, "config.json"), JSON.stringify({ web: research.web }));

  expect(await cli.run(["run", "--yes", RESEARCH_PROMPT])).toMatchObject({ status: 0 });

  expect(cli.model.requests[0].messages[1].content).toContain('<skill name="github-project-research">');
  expect([research.service.asked.length, research.site.asked.length]).toEqual([12, 24]);
  expect(cli.read(RESEARCH_REPORT)).toBe(research.report);
  expect(await cli.run(["audit", "verify"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("20 requests"),
  });
});
