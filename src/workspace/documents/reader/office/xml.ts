import { Parser } from "htmlparser2";

/** Names have no prefix, since each writer may choose its own. `link` is the `r:id` of a related part. */
export type Xml = { name: string; attrs: Record<string, string>; link?: string; children: Xml[]; text: string };

/** Yields each of the `wanted` elements as it ends, or else the root. What is yielded is not kept. */
export async function* parseXml(chunks: AsyncIterable<string>, wanted?: string[]): AsyncGenerator<Xml> {
  const open: Xml[] = [];
  const ended: Xml[] = [];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const node: Xml = { name: localName(tag), attrs: {}, children: [], text: "" };
        for (const [key, value] of Object.entries(attributes)) {
          if (key.endsWith(":id")) node.link = value;
          node.attrs[localName(key)] ??= value;
        }
        open.push(node);
      },
      ontext(text) {
        const node = open.at(-1);
        if (node) node.text += text;
      },
      onclosetag() {
        const node = open.pop();
        // A fallback says again what stands before it, for older programs.
        if (!node || node.name === "Fallback") return;
        if (wanted ? wanted.includes(node.name) : open.length === 0) ended.push(node);
        else open.at(-1)?.children.push(node);
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of chunks) {
    parser.write(chunk);
    yield* ended.splice(0);
  }
  if (open.length > 0) throw new Error("one of its parts is cut short");
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** Follows a path of names down from `node`. */
export function child(node: Xml | undefined, ...path: string[]): Xml | undefined {
  return path.reduce((at, name) => at?.children.find((each) => each.name === name), node);
}

export function children(node: Xml | undefined, name: string): Xml[] {
  return node?.children.filter((each) => each.name === name) ?? [];
}

/** The outermost elements of these names, at any depth. */
export function descendants(node: Xml | undefined, ...names: string[]): Xml[] {
  return node?.children.flatMap((each) => (names.includes(each.name) ? each : descendants(each, ...names))) ?? [];
}

export function setting(node: Xml | undefined, ...path: string[]): string | undefined {
  return child(node, ...path)?.attrs.val;
}

export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}
