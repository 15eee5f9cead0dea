import { batch, calls, type ModelRequest, says } from "./model.ts";
import { isSubagent } from "./subagents.ts";
import { startWeb } from "./web.ts";

const SECTIONS = ["architecture", "activity", "alternatives"];
const PAGES_EACH = 8;

export const RESEARCH_PROMPT = "/github-project-research orca";
export const RESEARCH_REPORT = "project-research/orca/report.md";

const urlsIn = (text: string) => [...text.matchAll(/^URL: (\S+)/gm)].map(([, url]) => url);
const resultsOfLastStep = ({ messages }: ModelRequest) =>
  messages.slice(messages.findLastIndex((message) => message.tool_calls) + 1).map((message) => message.content);
const each = <T>(items: T[], call: (item: T, index: number) => [string, object]) => batch(...items.map(call));

/** A worker searches, reads what it found, and writes down the facts that those pages really held. */
function workerStep(request: ModelRequest, round: number) {
  const section = request.messages[1].content;
  const results = resultsOfLastStep(request);
  const id = SECTIONS.indexOf(section) + 1;
  return [
    () =>
      batch(
        ["tasks", { update: [{ id, status: "in_progress" }] }],
        ...["docs", "issues", "releases", "blog"].map((where): [string, object] => [
          "web_search",
          { query: `orca ${section} ${where}` },
        ]),
      ),
    () => each(urlsIn(results[1]), (url) => ["web_fetch", { url }]),
    () =>
      calls("write_file", {
        path: `project-research/orca/${section}/section.md`,
        content: `## ${section}\n${results
          .join()
          .match(/Fact \d+/g)
          ?.join(", ")}\n`,
      }),
    () => calls("tasks", { update: [{ id, status: "done" }] }),
    () => says(`Wrote the section on ${section}.`),
  ][round]();
}

function mainStep(request: ModelRequest, round: number) {
  const steps = [
    () =>
      calls("tasks", {
        add: [...SECTIONS.map((text) => ({ text })), { text: "Write the report", blocked_by: [1, 2, 3] }],
      }),
    () =>
      each(SECTIONS, (task) => [
        "subagent",
        { type: "worker", delivery: "joined", task, output_dir: `project-research/orca/${task}` },
      ]),
    () => each(SECTIONS, (section) => ["read_file", { path: `project-research/orca/${section}/section.md` }]),
    () =>
      batch(
        ["write_file", { path: RESEARCH_REPORT, content: `# Orca\n${resultsOfLastStep(request).join("")}` }],
        ["tasks", { update: [{ id: 4, status: "done" }] }],
      ),
  ];
  return steps[round]?.() ?? says(`The report is in ${RESEARCH_REPORT}.`);
}

/** A fake web, and a model that researches it: 12 searches and 24 pages by three workers, then one report. */
export async function startResearch() {
  const facts = Array.from({ length: PAGES_EACH }, (_, n) => `Fact ${n}`);
  const fake = await startWeb(
    Object.fromEntries(
      facts.map((fact, n) => [`/page${n}`, `<html><body><h1>Orca</h1><p>${fact} about Orca.</p></body></html>`]),
    ),
  );
  const script = (request: ModelRequest) =>
    (isSubagent(request) ? workerStep : mainStep)(
      request,
      request.messages.filter((message) => message.tool_calls).length,
    );
  return {
    ...fake,
    script,
    report: `# Orca\n${SECTIONS.map((section) => `## ${section}\n${facts.join(", ")}\n`).join("")}`,
  };
}
