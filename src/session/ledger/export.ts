import type { Message, SessionSummary } from "../../protocol/index.ts";
import { callIdOf, callsOf } from "../../protocol/index.ts";
import { scanRecords } from "../../system/index.ts";
import { startOf } from "../context/clip.ts";
import { ledgerPath } from "./ledger.ts";

const NAME_CHARS = 60;

export async function exportMarkdown(
  folder: string,
  { title, name, model, created_at }: Pick<SessionSummary, "title" | "name" | "model" | "created_at">,
): Promise<{ filename: string; markdown: string }> {
  const about = [`Session ${name}`, model, new Date(created_at).toISOString()].filter(Boolean).join(" · ");
  const blocks = [`# ${title || name}`, about];
  const callNames = new Map<string, string>();
  let speaker = "";

  function add(message: Message): void {
    const next = speakerOf(message);
    if (next !== speaker) blocks.push(`## ${next}`);
    speaker = next;
    blocks.push(...blocksOf(message, callNames));
  }

  await scanRecords(ledgerPath(folder, "messages"), () => true, add);
  const safeTitle = startOf(title.replace(/[<>:"/\\|?*\p{Cc}\s]+/gu, " "), NAME_CHARS).replace(/^[. ]+|[. ]+$/g, "");
  return { filename: `${safeTitle || name}.md`, markdown: `${blocks.filter(Boolean).join("\n\n")}\n` };
}

function speakerOf(message: Message): string {
  if (message.role !== "user") return "Assistant";
  return message.author === "person" ? "User" : "Longhaul";
}

function blocksOf(message: Message, callNames: Map<string, string>): string[] {
  if (message.role === "user") return [message.content, ...imageLines(message.images)];
  if (message.role === "tool") {
    const outcome = message.is_error ? "failed" : "gave";
    const heading = `\`${callNames.get(callIdOf(message)) ?? "The call"}\` ${outcome}:`;
    return [heading, fenced(message.content, "text"), ...imageLines(message.images)];
  }
  const calls = callsOf(message).flatMap((call) => {
    callNames.set(call.id, call.name);
    return [`Called \`${call.name}\`:`, fenced(call.arguments, "json")];
  });
  return [message.content, ...calls];
}

function imageLines(names: string[] = []): string[] {
  return names.map((name) => `Image: \`images/${name}\``);
}

/** The fence is longer than any run of backticks in the text, which therefore cannot end it. */
export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
