import { child, children, setting, type Xml } from "./xml.ts";

/** An Office equation on one line, as in `x=(-b+sqrt(d))/(2a)`. */
export function equationText(node: Xml | undefined): string {
  if (!node) return "";
  const part = (name: string): string => equationText(child(node, name));
  const each = (name: string): string[] => children(node, name).map(equationText);
  const option = (name: string): string | undefined => setting(node, `${node.name}Pr`, name);
  const script = (mark: string, name: string): string => {
    const text = part(name);
    return text && mark + grouped(text);
  };
  const scripts = (): string => script("_", "sub") + script("^", "sup");

  switch (node.name) {
    case "t":
      return node.text;
    case "del":
      return `[deleted: ${node.children.map(equationText).join("")}]`;
    case "f":
      return `${grouped(part("num"))}${option("type") === "noBar" ? " choose " : "/"}${grouped(part("den"))}`;
    case "sSup":
    case "sSub":
    case "sSubSup":
      return `${part("e")}${scripts()} `;
    case "sPre":
      return `${scripts()} ${part("e")}`;
    case "rad":
      return part("deg") ? `root(${part("deg")}, ${part("e")})` : `sqrt(${part("e")})`;
    case "nary":
      return `${option("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "d":
      return (option("begChr") ?? "(") + each("e").join(option("sepChr") ?? "|") + (option("endChr") ?? ")");
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
      return part("e") + script("_", "lim");
    case "limUpp":
      return part("e") + script("^", "lim");
    case "acc":
      return grouped(part("e")) + (option("chr") ?? "\u0302");
    case "bar":
      return `bar(${part("e")})`;
    case "mr":
      return `[${each("e").join(", ")}]`;
    case "eqArr":
      return each("e").join("; ");
    default:
      return node.children.map(equationText).join("");
  }
}

function grouped(text: string): string {
  return /^(.|[\d.]+)$/u.test(text) ? text : `(${text.trim()})`;
}
