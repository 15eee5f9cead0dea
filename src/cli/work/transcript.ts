import { writeFileSync } from "node:fs";
import type { Message, ToolCall } from "../../protocol/index.ts";
import { callIdOf, callsOf, Failure, isBackground, systemCode } from "../../protocol/index.ts";
import { exportMarkdown, readLedger, readMeta } from "../../session/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";
import { chosenFolder } from "./audit.ts";
import { labelOf } from "./progress.ts";

// Neither command takes the session's lock, so it can be read while it runs.

type Options = { workspace: string; json?: boolean; output?: string };

const SPEAKERS = { person: "User", parent: "Parent", subagent: "Subagent", longhaul: "Longhaul" };

export async function show({ workspace, json }: Options, session?: string): Promise<number> {
  const folder = await chosenFolder({ workspace, session });
  console.log(json ? jsonOf(folder) : printable(conversationOf(folder)));
  return EXIT.done;
}

export async function exportSession({ workspace, json, output }: Options, session?: string): Promise<number> {
  const folder = await chosenFolder({ workspace, session });
  const meta = readMeta(folder);
  const text = json ? `${jsonOf(folder)}\n` : (await exportMarkdown(folder, { ...meta, name: meta.id })).markdown;
  if (output === undefined) process.stdout.write(process.stdout.isTTY ? printable(text) : text);
  else writeNew(output, text);
  return EXIT.done;
}

function messagesIn(folder: string): Message[] {
  return [...wholeRecords(readLedger(folder, "messages"))];
}

function jsonOf(folder: string): string {
  return JSON.stringify({ ...readMeta(folder), folder, messages: messagesIn(folder) });
}

function conversationOf(folder: string): string {
  const { id, model } = readMeta(folder);
  const calls = new Map<string, ToolCall>();
  const parts = messagesIn(folder).flatMap((message) => {
    for (const call of callsOf(message)) calls.set(call.id, call);
    if (message.role === "tool") return `  ${message.is_error ? "✗" : "✓"} ${labelOf(calls.get(callIdOf(message)))}`;
    const images = message.role === "user" ? (message.images ?? []) : [];
    const text = [message.content, ...images.map((name) => `[image ${name}]`)].join("\n").trim();
    if (!text || isBackground(message)) return [];
    return `\n${message.role === "user" ? SPEAKERS[message.author] : "Assistant"}:\n${text}`;
  });
  return [[`Session ${id}`, model].filter(Boolean).join(" · "), ...parts].join("\n");
}

function writeNew(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if (systemCode(error) === "EEXIST") throw new Failure("bad_input", `${path} exists already. Name a new file.`);
    if (systemCode(error) === "ENOENT") throw new Failure("bad_input", `The folder for ${path} does not exist.`);
    throw error;
  }
}
