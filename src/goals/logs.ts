import { readFileSync } from "node:fs";
import * as z from "zod";
import { Failure } from "../protocol/index.ts";
import { defineTool, type Tool } from "../session/index.ts";
import { type Context, outputPath } from "./context.ts";
import type { Attempt } from "./kernel/records.ts";

// What an agent gets to read of a check that failed.

const START_CHARS = 2000;
const END_CHARS = 3000;
const PAGE_CHARS = 16_000;
const LEFT_OUT = "characters are left out here]";

/** The start and the end of a long log, cut between lines unless a line is longer than its part. */
export function excerptOf(output: string): string {
  const log = output.trim();
  if (log.length <= START_CHARS + END_CHARS) return log;
  const start = log.slice(0, START_CHARS + 1).replace(/\n[^\n]*$/, "");
  const end = log.slice(-END_CHARS - 1).replace(/^[^\n]*\n/, "");
  return `${start}\n[${log.length - start.length - end.length} ${LEFT_OUT}\n${end}`.toWellFormed();
}

export function isExcerpt(text: string): boolean {
  return text.includes(LEFT_OUT);
}

/** Reads the last failed check of the attempt's todo, or else the goal's last. */
export function checkLogTool({ store, home }: Context, { goal, todo = "" }: Attempt): Tool {
  return defineTool({
    name: "check_log",
    description: "Read the whole output of the check that last failed, a page at a time.",
    input: z.object({ page: z.int().positive().default(1) }),
    effect: () => ({ class: "read" }),
    run({ page }) {
      const { checked, key = "" } =
        store.attempts.first(
          `goal = ? AND doc ->> '$.checked.status' != 'passed' AND coalesce(doc ->> 'todo', ?) = ? ORDER BY rowid DESC`,
          ...[goal, todo, todo],
        ) ??
        store.attempts.first("goal = ? AND doc ->> '$.checked.status' != 'passed' ORDER BY rowid DESC", goal) ??
        {};
      if (!checked) throw new Failure("not_found", "No check has failed yet.");
      const pages = pagesOf(readFileSync(outputPath(home, goal, checked.log ?? key), "utf8"));
      if (page > pages.length) throw new Failure("bad_input", `The log has ${pages.length} page(s).`);
      return { text: `Page ${page} of ${pages.length}, from: ${checked.line ?? "the check"}\n${pages[page - 1]}` };
    },
  });
}

function pagesOf(log: string): string[] {
  const page = new RegExp(`[^]{1,${PAGE_CHARS}}(?:\\n|$)|[^]{1,${PAGE_CHARS}}`, "gu");
  return log.match(page) ?? [""];
}
