import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { createSecrets, isSecretFile, type Secrets } from "../../policy/index.ts";
import type { CheckStory, GoalStatus, Language, PathChange, Text, TodoView } from "../../protocol/index.ts";
import { describeCost, mapStrings, proofOf, t, translate, worded } from "../../protocol/index.ts";
import { loadConfig } from "../../system/index.ts";
import { compare, textsOf } from "../../workspace/index.ts";
import { filesBetween } from "../changed.ts";
import { type Context, outputPath } from "../context.ts";
import { keptBefore } from "../kernel/before.ts";
import { goalOf } from "../kernel/store.ts";
import { sidesOf, spanOf } from "./whole.ts";

// A goal as Markdown for a pull request. All outside text is set as code, where no link, image, tag or @mention acts.

/** GitHub takes 65,536 characters in a description. The diff gets what the rest leaves of this. */
const MOST_CHARS = 60_000;
const MOST_ITEMS = 30;
const LINE_CHARS = 160;
const OBJECTIVE_CHARS = 4000;
const OUTPUTS = 5;
const OUTPUT_CHARS = 1500;

/** Controls and direction marks, which can hide or reorder what a reviewer reads. */
const HIDDEN = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const DONE_BY = { verified: "report.by_verified", reviewed: "report.by_reviewed" } as const;
const CHANGES = { added: "report.added", edited: "report.edited", deleted: "report.deleted" } as const;

type Span = { from: string; to: string };
type Writer = ReturnType<typeof createWriter>;

export async function reportOn(context: Context, status: GoalStatus, language: Language): Promise<string> {
  const { store, home } = context;
  const { id, used, cost } = status;
  const { workspace } = goalOf(store, id);
  const secrets = createSecrets(workspace, { home, config: await loadConfig(home) });
  const span = await spanOf(context, id);
  const files = span ? await filesBetween(context, id, span) : [];
  if (span) await learnSecrets(context, id, span, files, secrets);

  const writer = createWriter(language, secrets, workspace);
  const { say, code, block, list } = writer;
  const { verdict, checks, tests } = proofOf(status, store.evidence.all("goal = ? ORDER BY id", id));
  const spent = t("report.spent", { ...used, minutes: Number(used.minutes.toFixed(1)) });
  const section = (title: Text, ...parts: string[]): string => [`### ${say(title)}`, ...parts].join("\n\n");
  const head = [
    `## ${say(verdict)}`,
    block(status.objective, "text", OBJECTIVE_CHARS),
    section(
      t("report.checks"),
      list(checks, ({ line, story }) => `${code(line)}: ${say(story)}`) || say(t("report.no_check")),
      ...failuresBefore(context, id, checks, writer),
    ),
    tests ? section(t("report.tests"), list(tests, code) || say(t("report.no_tests"))) : "",
    status.todos.length > 1
      ? section(
          t("report.todos"),
          list(status.todos, (todo) => todoLine(todo, writer)),
        )
      : "",
    section(t("report.cost"), [say(spent), cost && describeCost(cost)].filter(Boolean).join(" ")),
    section(t("report.files"), list(files, (file) => fileLine(file, writer)) || say(t("report.no_files"))),
  ];
  const text = head.filter(Boolean).join("\n\n");
  const diff = span ? await diffWithin(MOST_CHARS - text.length, context, id, span, files, writer) : [];
  return `${[text, ...diff].join("\n\n")}\n`;
}

/** The folder lacks the values that the work removed, and those that it has not delivered. */
async function learnSecrets(
  context: Context,
  id: string,
  span: Span,
  files: PathChange[],
  secrets: Secrets,
): Promise<void> {
  for (const file of files.filter(isSecret)) {
    for (const text of (await textsOf(sidesOf(context, id, span, file))) ?? []) {
      if (text) secrets.learnText(isSecretFile(file.path) ? file.path : (file.renamed_from ?? ""), text);
    }
  }
}

function isSecret({ path, renamed_from = path }: PathChange): boolean {
  return isSecretFile(path) || isSecretFile(renamed_from);
}

function createWriter(language: Language, { mask }: Secrets, workspace: string) {
  /** It masks first, since cutting or reshaping a secret would hide it from the mask. */
  const clean = (text: string): string =>
    mask(text)
      .replaceAll("\r\n", "\n")
      .replace(HIDDEN, (char) => `<U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
  const say = (text: Text): string => translate(worded(mapStrings(text, code)), language);

  function code(text: string): string {
    const line = clip(clean(text).replace(/\s+/g, " "), LINE_CHARS);
    const ticks = ticksAround(line, 1);
    return line.includes("`") || !line.trim() ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
  }

  function block(text: string, kind: string, most = Number.POSITIVE_INFINITY): string {
    const body = clip(clean(text), most).trimEnd();
    const fence = ticksAround(body, 3);
    return `${fence}${kind}\n${body}\n${fence}`;
  }

  function list<Item>(items: Item[], line: (item: Item) => string): string {
    const count = items.length - MOST_ITEMS;
    const lines = [...items.slice(0, MOST_ITEMS).map(line), ...(count > 0 ? [say(t("report.more", { count }))] : [])];
    return lines.map((each) => `- ${each}`).join("\n");
  }

  const folded = (title: string, body: string): string =>
    `<details>\n<summary>${title}</summary>\n\n${body}\n\n</details>`;
  /** A stack trace names the person's folders. */
  const anonymous = (text: string): string =>
    mask(stripVTControlCharacters(text)).replaceAll(workspace, ".").replaceAll(homedir(), "~");
  return { say, code, block, list, folded, anonymous, mask };
}

function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

function failuresBefore({ store, home }: Context, id: string, checks: CheckStory[], writer: Writer): string[] {
  const failed = checks.filter(({ before }) => before === "failed" || before === "broken").slice(-OUTPUTS);
  const blocks = failed.flatMap(({ line }) => {
    const path = outputPath(home, id, keptBefore(store, id, line)?.checked.log ?? "");
    const output = existsSync(path) ? writer.anonymous(readFileSync(path, "utf8")).trim() : "";
    const end = output.length > OUTPUT_CHARS ? `…${output.slice(-OUTPUT_CHARS).toWellFormed()}` : output;
    return output ? [writer.code(line), writer.block(end, "text")] : [];
  });
  return blocks.length > 0 ? [writer.folded(writer.say(t("report.output")), blocks.join("\n\n"))] : [];
}

function todoLine({ text, done_by }: TodoView, { code, say }: Writer): string {
  return `${code(text)}: ${say(t(done_by ? DONE_BY[done_by] : "report.not_done"))}`;
}

function fileLine({ path, change, renamed_from }: PathChange, { code, say }: Writer): string {
  return `${code(path)}: ${say(renamed_from ? t("report.renamed", { path: renamed_from }) : t(CHANGES[change]))}`;
}

/** Each side is masked whole, since a hunk may hold only part of a key. */
async function diffWithin(
  room: number,
  context: Context,
  id: string,
  span: Span,
  files: PathChange[],
  writer: Writer,
): Promise<string[]> {
  const blocks: string[] = [];
  let left = room;
  for (const file of files.filter((file) => !isSecret(file))) {
    const sides = left > LINE_CHARS ? await textsOf(sidesOf(context, id, span, file)) : undefined;
    if (!sides) continue;
    const [before, after] = sides.map((text) => text && writer.mask(text));
    const block = writer.block((await compare(file.path, before, after)).diff, "diff");
    if (block.length > left) continue;
    blocks.push(block);
    left -= block.length + 2;
  }
  const count = files.length - blocks.length;
  return [
    ...(blocks.length > 0 ? [writer.folded(writer.say(t("report.diff")), blocks.join("\n\n"))] : []),
    ...(count > 0 ? [writer.say(t("report.left_out", { count }))] : []),
  ];
}
