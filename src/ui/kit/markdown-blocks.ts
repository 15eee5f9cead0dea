const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
/** Also one whose marker has only half arrived. */
const LIST_ITEM = /^ {0,3}(?:[-+*]|\d+[.)]|\d+$)(?:\s|$)/;

function closes(line: string, fence: string): boolean {
  return FENCE.exec(line)?.[1]?.startsWith(fence) === true && /^\s*(?:`+|~+)\s*$/.test(line);
}

/**
 * Cuts Markdown into pieces that each render alone as they do in the whole: around fenced code, and at blank lines
 * outside code and lists. It looks only at how lines begin, because it runs on every frame of a streaming reply.
 */
export function splitBlocks(source: string): string[] {
  const starts = [0];
  let offset = 0;
  let fence: string | undefined;
  let inList = false;
  let afterBreak = false;
  for (const line of source.split("\n")) {
    // Code in a list ends with its item.
    if (inList && /^\S/.test(line)) fence = undefined;
    if (fence) {
      afterBreak = closes(line, fence);
      if (afterBreak) fence = undefined;
    } else if (line.trim() === "") {
      afterBreak = true;
    } else {
      fence = FENCE.exec(line)?.[1];
      const isItem = LIST_ITEM.test(line);
      const continues = /^\s/.test(line) || (inList && isItem);
      if ((afterBreak || fence) && !continues && offset > 0) {
        starts.push(offset);
        inList = false;
      }
      inList ||= isItem;
      afterBreak = false;
    }
    offset += line.length + 1;
  }
  return starts.map((start, index) => source.slice(start, starts[index + 1]));
}

/** The code in a block that is one fence and nothing else, whether or not that is closed yet. */
export function fencedCode(block: string): { code: string; language?: string } | undefined {
  const fence = block.startsWith(" ") ? undefined : FENCE.exec(block.split("\n", 1)[0] ?? "")?.[1];
  if (!fence) return undefined;
  const [opening = "", ...lines] = block.split("\n");
  const language = /\S+/.exec(opening.slice(fence.length))?.[0];
  const end = lines.findIndex((line) => closes(line, fence));
  if (end < 0) return { code: lines.join("\n"), language };
  if (lines.slice(end + 1).some((line) => line.trim())) return undefined;
  return { code: `${lines.slice(0, end).join("\n")}\n`, language };
}
