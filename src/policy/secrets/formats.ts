import { basename } from "node:path";
import { isHarmlessName, isSecretName, randomInAddress, randomWords, type Secret, secretsOfSetting } from "./values.ts";

type Setting = { name: string; value: string };

const HOLDS_SETTINGS =
  /^\.env|^(credentials|config)$|\.(env|vars|npmrc|yarnrc|pypirc|jsonc?|ya?ml|toml|ini|cfg|cnf|conf|properties|tfvars|tfstate)$/i;
const HOLDS_ONLY_SECRETS = /^secrets?\./i;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'|\x60[^\x60]*\x60`;
const QUOTED_START = new RegExp(`^(?:${QUOTED})`);
/** One of several on a line, as in minified JSON or an inline table. */
const INNER_SETTING = new RegExp(
  String.raw`(?<![\w.-])([\w.-]+)["']?\s*[:=]\s*(${QUOTED}|\[[^[\]{}]*\]|[^\s"'{[,}\]]{1,512}(?=\s*[,}]))`,
  "g",
);
const SETTING = /^(?:export\s+|set\s+|- +)?("[^"]*"|'[^']*'|[^\s="'{[]+?)\s*(?:=|:(?=[\s"'{[]|$))\s*(.*)$/;
const COMMENT = /^(#|;|\/\/ )[#;\s]*/;
/** A section's heading, a PEM block's frame, or punctuation alone. */
const STRUCTURE = /^(\[+\w[\w .:"/-]*\]+|-----.*-----["',]*|[^\p{L}\p{N}]*)$/u;
/** What follows on the next lines is the value. */
const OPENER = /^([|>][+-]?|[[{(]|"""|'''|<<-?\w+|)$/;
const PUBLIC_BLOCK = /-----BEGIN (CERTIFICATE|PUBLIC KEY)-----[^-]*-----END \1-----/g;

/** The secrets in a secret file. Each line is read by itself, so a broken file or a few lines of one will do. */
export function secretsOfFile(path: string, text: string): Secret[] {
  const file = basename(path);
  const lines = text.replace(PUBLIC_BLOCK, "").split(/\r\n?|\n/);
  if (/^[._]netrc$/i.test(file)) return ofNetrc(text);
  if (/^\.pgpass$|^pgpass\.conf$/i.test(file)) return lines.flatMap(ofPgpass);
  if (HOLDS_SETTINGS.test(file)) return ofSettings(file, lines);
  return lines.flatMap((line) => ofWholeLine(file, line.trim()));
}

function ofNetrc(text: string): Secret[] {
  return [...text.matchAll(/\b((?:password|account)\s+)("(?:[^"\\]|\\.)*"|\S+)/g)].flatMap(([, lead, value = ""]) =>
    readingsOf(value).map((reading) => ({ name: "password", value: reading, lead })),
  );
}

function ofPgpass(line: string): Secret[] {
  const [, lead, value] = /^((?:(?:[^:\\]|\\.)*:){4})(.+)/.exec(line) ?? [];
  return value ? [value, value.replace(/\\(.)/g, "$1")].map((each) => ({ name: "password", value: each, lead })) : [];
}

function ofWholeLine(file: string, line: string): Secret[] {
  if (STRUCTURE.test(line)) return [];
  return [{ name: file, value: line, lead: "" }, ...secretsOfSetting(file, line), ...randomWords(file, line)];
}

/** Names and values as `.env`, INI, TOML, YAML, JSON and Terraform write them. Indentation tells what lies in what. */
function ofSettings(file: string, lines: string[]): Secret[] {
  let parents: { name: string; indent: number }[] = [];

  function ofSetting({ name, value }: Setting): Secret[] {
    if (isHarmlessName(name)) {
      return readingsOf(value).flatMap((reading) => [
        ...secretsOfSetting(name, reading),
        ...randomInAddress(name, reading),
      ]);
    }
    const isSecret = HOLDS_ONLY_SECRETS.test(file) || isSecretName(parents.at(-1)?.name ?? "");
    const named = readingsOf(value).flatMap((reading) => secretsOfSetting(name, reading, isSecret));
    return named.length > 0 ? named : randomWords(name, value);
  }

  return lines.flatMap((whole) => {
    const line = whole.trim().replace(COMMENT, "");
    if (STRUCTURE.test(line)) return [];
    const isComment = line !== whole.trim();
    const indent = whole.search(/[^\s-]/);
    if (!isComment) parents = parents.filter((parent) => parent.indent < indent);

    const settings = settingsOn(line);
    const [first] = settings;
    if (first && OPENER.test(first.value)) {
      parents.push({ name: first.name, indent });
      return [];
    }
    if (first)
      return settings.flatMap(({ name, value }) => itemsOf(value).flatMap((value) => ofSetting({ name, value })));
    if (isComment) return [...secretsOfSetting(file, line), ...randomWords(file, line)];
    const parent = parents.at(-1);
    const item = line.replace(/^- +/, "");
    if (!parent)
      return itemsOf(item)
        .flatMap(readingsOf)
        .flatMap((reading) => ofWholeLine(file, reading));
    const lead = whole.slice(0, whole.indexOf(item));
    return ofSetting({ name: parent.name, value: item }).map((secret) => ({ lead, ...secret }));
  });
}

function settingsOn(line: string): Setting[] {
  // The padding of a line of base64 is no assignment.
  if (/^[A-Za-z\d+/]*[a-z][A-Za-z\d+/]*={1,2}["']?$/.test(line.slice(-100)) && !isSecretName(line)) return [];
  const [, name, value = ""] = SETTING.exec(line) ?? [];
  const holdsMore = name === undefined ? /^(- +)?[[{]/.test(line) : /^[[{]./.test(value) || /",\s*"/.test(value);
  const inner = (holdsMore ? [...line.matchAll(INNER_SETTING)] : []).map(([, name = "", value = ""]) => ({
    name,
    value,
  }));
  if (name === undefined) return inner;
  // npm puts the registry before a setting's name.
  const own = name.replace(/^["']|["']$/g, "").replace(/^\/\/.*:/, "");
  return /^[[{]/.test(value) && inner.length > 0 ? inner : [{ name: own, value }, ...inner];
}

/** The strings of a list, or else the value itself. */
function itemsOf(value: string): string[] {
  return (value.startsWith("[") && value.match(new RegExp(QUOTED, "g"))) || [value];
}

/** A value as it is written, and as the programs that load it may understand it. */
function readingsOf(value: string): string[] {
  const inTriple = /^("""|''')(.+)\1/.exec(value)?.[2];
  const quoted =
    inTriple ??
    (value.startsWith("'") ? /^'((?:[^']|'')*)'/.exec(value)?.[1] : QUOTED_START.exec(value)?.[0].slice(1, -1));
  if (quoted === undefined) {
    const bare = value
      .replace(/\s[#;].*/, "")
      .replace(/^["']|["',]$/g, "")
      .trim();
    return [...new Set([bare, bare.replace(/(?<=.{8})#.*/, "")])];
  }
  const unescaped = quoted.replace(/\\(.)|''/g, (_, character = "'") => (character === "n" ? "\n" : character));
  return [...new Set([quoted, unescaped])];
}
