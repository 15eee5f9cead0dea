import type { ApprovalRequest, Preview } from "../../protocol/index.ts";
import { describeReason, type Rule, ruleText } from "../../protocol/index.ts";
import type { Person } from "../../session/index.ts";
import { askLine } from "../ask.ts";
import { oneLine, printable, styled, tell } from "../terminal.ts";

/** Asks in the terminal. Ctrl+C, Ctrl+D and "stop" all call `stop`. */
export function terminalPerson(stop: () => void): Person {
  const ask = (prompt: string, signal: AbortSignal): Promise<string> => askLine(prompt, signal, stop);

  return {
    async approve(request, signal) {
      tell(describeRequest(request));
      const labels = allowLabels(request);
      const always = labels.always ? `  [a] ${labels.always}` : "";
      for (;;) {
        const typed = await ask(`[y] ${labels.once}${always}  [n] Deny  [s] Stop > `, signal);
        const [, choice = "", note] = /^(y|yes|a|always|n|no|s|stop)(?:[\s,]+(.*))?$/i.exec(typed) ?? [];
        if (/^y/i.test(choice) && !note) return { allow: true };
        if (/^a/i.test(choice) && !note && always) return { allow: true, always: true };
        if (/^n/i.test(choice)) return { allow: false, note };
        if (/^s/i.test(choice)) stop();
        signal.throwIfAborted();
        tell(`Type y, ${always && "a, "}n or s. To tell the model why, type "n" and the reason.`);
      }
    },
    async answer({ question, options }, signal) {
      tell(`\n${styled("bold", printable(question))}`);
      for (const [index, option] of options.entries())
        tell(`  ${options.includes(`${index + 1}`) ? "-" : `${index + 1}.`} ${printable(option)}`);
      for (;;) {
        const typed = await ask(options.length > 0 ? "A number, or your own answer > " : "> ", signal);
        if (typed) return options.includes(typed) ? typed : (options[Number(typed) - 1] ?? typed);
      }
    },
  };
}

/** What a yes covers, and the rules that could be saved with it. */
export function allowLabels({ covers_turn, offer = [] }: ApprovalRequest): { once: string; always?: string } {
  return {
    once: covers_turn ? "Allow this turn" : "Allow this call only",
    always: offer.length > 0 ? `Always allow ${printable(offer.map(describeRule).join(", "))} here` : undefined,
  };
}

function describeRule(rule: Rule): string {
  return rule.kind === "folder" ? `reading and changing ${rule.path}` : ruleText(rule);
}

export function describeRequest({ tool, reason, also = [], preview, covers_turn, gaps = [] }: ApprovalRequest): string {
  const why = [reason, ...also].map(describeReason).join(", and ");
  const heading = styled(["bold", "yellow"], printable(`${tool} needs your approval: it ${why}.`));
  const reach =
    "A yes covers this turn's other writes and commands.\nA command can read the workspace and use the network.";
  const unsaved =
    gaps.length > 0
      ? [styled("dim", `Undo cannot restore: ${oneLine(gaps.map(({ path }) => path).join(", "), 300)}`)]
      : [];
  return ["", heading, describePreview(preview), ...unsaved, ...(covers_turn ? [styled("dim", reach)] : [])].join("\n");
}

function describePreview(preview: Preview): string {
  switch (preview.kind) {
    case "command":
      return `${styled("dim", printable(`${preview.shell} in ${preview.folder}${preview.sandboxed ? "" : ", with no sandbox"}`))}\n${printable(preview.command)}`;
    case "diff":
      return colourDiff(preview.diff);
    case "text":
      return printable(preview.text);
  }
}

export function colourDiff(diff: string): string {
  return printable(diff).trimEnd().split("\n").map(colourDiffLine).join("\n");
}

function colourDiffLine(line: string): string {
  if (line.startsWith("@@")) return styled("cyan", line);
  if (line.startsWith("+")) return styled("green", line);
  return line.startsWith("-") ? styled("red", line) : line;
}
