import { forEachChild, parse, type SyntaxNode } from "unbash";

/** `judges` is false when something else reads its output, so that it is being tested and is not the test. */
export type Call = { words: string[]; judges: boolean };

/** Every simple command in a shell text, in order. PowerShell lines that only run programs read the same. */
export function callsIn(source: string): Call[] {
  const calls: Call[] = [];

  function visit(node: SyntaxNode, judges: boolean): void {
    if (node.type === "Command" && node.name) {
      const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
      calls.push({ words: [node.name.value, ...args], judges });
    }
    const last = node.type === "Pipeline" ? node.commands.at(-1) : undefined;
    const isRead = node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    forEachChild(node, (child) => visit(child, judges && !isRead && (!last || child === last)));
  }

  visit(parse(process.platform === "win32" ? source.replaceAll("\\", "/") : source), true);
  return calls;
}
