// Reads calls and definitions from a source's text, by the shapes that most languages share.

/**
 * A call that is a whole statement, as in `same(a, b)`, or that `isAsserted` bare, as in `assert near(a, b)`. It `wantsYes`
 * unless it is to be false or to throw. It `isComputed` if it is handed anything but data that the text spells out. A
 * statement `isLast` if its block ends with it.
 */
export type Call = { name: string; isAsserted: boolean; wantsYes: boolean; isComputed: boolean; isLast?: boolean };

const COMMENT = /^\s*(\/\/|#(?!\[))/;
const STRING = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`$]*`/g;
const CALL = /(?<![\w.:])(?:await +)?(?:\w+(?:\(""\)|\(\))?(?:\.|::))*(\w+)\(/g;
const SHELL_CALL = /(?:^|[;{]|&&)[ \t]*(\w+) +(["'$].*)/gm;
const STATEMENT = { before: /(?:^|[;{]|=>|[^\s(,[=][ \t]*\n)\s*$/, after: /^[ \t]*(?:[;})?\n]|\.unwrap|$)/ };
const MUST_THROW = /(?:raises\w*|throws|rejects|expect)\(.*\s*$/i;
/** What stands before and after a call whose answer is all that is asserted. */
const BARE = [
  {
    before: /(?:\bassert!?[ (]|(?:\.ok|notOk|true|false)\((?:t, )?)\s*(?:not |!)?$/i,
    after: /^(?: (?:is|===?) (?:true|false)|[ \t]*(?:[),;#\n]|and |&&|$))/i,
  },
  { before: /\bexpect\(\s*$/, after: /^\s*\)\s*\.(?:not\.)?to(?:Be|Equal|\.be\.)\(?(?:tru|fals)/i },
  { before: /(?:equal|\.is|_eq!)\(\s*$/i, after: /^, (?:true|false)\b/i },
  { before: /\bif \(?(?=not |!)(?:not |!)$/, after: /^\)?[ \t]*(?:[:{\n]|throw)/ },
];
/** An answer that is kept only for the next line to assert, as in `ok = near(a, b)` and `assert ok`. */
const KEPT_ANSWER =
  /^[ \t]*(?:(?:const|let|var) )?(\w+) = (.*\));?\n(.*(?:assert!?[ (]|(?:ok|true|false|expect)\()(?:not |!)?)\1\b(?![.[(]|.*\n.*\b\1[.[,) ])/gim;
const LOOKS_BACK = 120;
const VARIABLE = /(?<![\w.])(?!(?:true|false|none|null|nil|undefined|vec)\b)[a-z_]\w*\b(?!\s*(?::(?!:)|=(?!=)))/gi;

/** With no comments, and nothing in its strings. */
export function bareCode(source: string): string {
  return linesOf(source.replace(STRING, '""')).join("\n");
}

export function callsIn(source: string, isShell: boolean): Call[] {
  if (isShell)
    return [...source.matchAll(SHELL_CALL)].map(([, name = "", values = ""]) => ({
      name,
      isAsserted: false,
      wantsYes: true,
      isComputed: values.includes("$"),
    }));
  const code = bareCode(source).replace(KEPT_ANSWER, "$3$2");
  const calls = [...code.matchAll(CALL)].flatMap(({ 0: start, 1: name = "", index }) => {
    const end = endOf(code, index + start.length);
    const [before, after] = [code.slice(Math.max(0, index - LOOKS_BACK), index), code.slice(end + 1, end + LOOKS_BACK)];
    const found = { name, start, isLast: endsBlock(code, index, after), values: code.slice(index + start.length, end) };
    const bare = BARE.find((form) => form.before.test(before) && form.after.test(after));
    if (bare) {
      const words = `${bare.before.exec(before)}${bare.after.exec(after)}`.replace(/(assert|_eq)!/, "");
      const negations = words.match(/^if |not|!|fals/gi)?.length ?? 0;
      return { ...found, isAsserted: true, wantsYes: negations % 2 === 0 };
    }
    // The error that is wanted may follow, as in `throws(() => parse(a), RangeError)`.
    const mustThrow = MUST_THROW.test(before);
    const isStatement = STATEMENT.before.test(before) && (mustThrow || STATEMENT.after.test(after));
    return isStatement ? { ...found, isAsserted: false, wantsYes: !mustThrow } : [];
  });
  const tabled = wordsOf((source.match(/parametrize\(\s*(\(.*?\)|\[.*?\]|".*?"|'.*?')/g) ?? []).join());
  for (const [, names = ""] of code.matchAll(/(?:\]\.forEach\(|\]\)\("",\s*)(?:async )?([\w(){}[\], ]+)=>/g))
    tabled.push(...wordsOf(names));

  /** A variable is data if it is only ever set to data, and no other statement may have filled it. */
  function isData(values: string, callee: string, open: string[]): boolean {
    return (values.match(VARIABLE) ?? []).every((name) => {
      const word = new RegExp(`\\b${name}\\b`);
      const isFilled = calls.some(
        (call) => !call.isAsserted && call.name !== callee && word.test(call.start + call.values),
      );
      if (isFilled || open.includes(name)) return false;
      const setting = new RegExp(`\\b${name}\\b(?:, *\\w+)*[\\]}]?(?: *[-+*]?=(?![=>])| in | of )`, "g");
      const sources = [...code.matchAll(setting)].map(({ 0: { length }, index }) =>
        code.slice(index + length, endOf(code, index + length, "\n;:")),
      );
      return sources.length > 0
        ? sources.every((each) => isData(each, callee, [...open, name]))
        : tabled.includes(name);
    });
  }
  return calls.map(({ name, values, isAsserted, wantsYes, isLast }) => ({
    name,
    isLast,
    isAsserted,
    wantsYes,
    // Most calls are to the test framework, and are never asked.
    get isComputed(): boolean {
      return !isData(values, name, []);
    },
  }));
}

function endsBlock(code: string, start: number, after: string): boolean {
  const depth = code.slice(code.lastIndexOf("\n", start) + 1, start + 1).search(/\S/);
  const next = /^[\s;]*?(?:[})]|$|\n([ \t]*)\S)/.exec(after);
  return next !== null && (next[1] === undefined || next[1].length < depth);
}

/** Where the bracket closes that `start` lies in, or one of the `stops` comes outside any other. */
function endOf(code: string, start: number, stops = ""): number {
  let depth = 0;
  for (let index = start; index < code.length; index++) {
    const char = code.charAt(index);
    if ("([{".includes(char)) depth++;
    else if (")]}".includes(char) ? depth-- === 0 : depth === 0 && stops.includes(char)) return index;
  }
  return code.length;
}

/** Each place that gives `name` a meaning, with its decorators and body. A module's own export is named `default`. */
export function definitionsOf(source: string, name: string): string[] {
  const forms = [
    `\\b(?:def|function\\*?|fn|func|fun) +(?:\\(.*?\\) *|self\\.)?${name}\\b`,
    `^\\s*(?:(?:export|pub|const|let|var|static|final) +)*(?:\\w+\\.)*${name} *(?::[^=]+)?=(?![=>]| *require\\()`,
    `^\\s*(?!(?:if|while|for|else|return|match)\\b)(?:[\\w<>[\\]*&]+ +)*${name} *\\([^()]*\\)[^;=()]*\\{`,
    `(?:^\\s*|exports.*[{,] *)${name}(?: *:|\\([^()]*\\) *\\{)`,
  ];
  const opening = name === "default" ? /^(export default\b|module\.exports *=(?! *\{))/ : new RegExp(forms.join("|"));
  const lines = linesOf(source);
  return lines.flatMap((line, index) => {
    if (!line.includes(name === "default" ? "export" : name) || !opening.test(line)) return [];
    const depth = line.search(/\S/);
    const isInside = (next: string): boolean =>
      next.search(/\S/) > depth || (next.search(/\S/) === depth && /^\s*([)\]{}]|end\b)/.test(next));
    let [first, last] = [index, index];
    while (/^\s*(@|#\[)/.test(lines[first - 1] ?? "")) first--;
    while (isInside(lines[last + 1] ?? "")) last++;
    return lines.slice(first, last + 1).join("\n");
  });
}

/** The modules that `name` is imported from by name. */
export function importsOf(source: string, name: string): string[] {
  const python = [...source.matchAll(/^[ \t]*from (?<module>\S+) import (?<names>\([^)]*\)|.*)/gm)];
  const script = [...source.matchAll(/\{(?<names>[^{}]*)\}\s*(?:from|= require\()\s*["'](?<module>.*?)["']/g)];
  return [...python, ...script].flatMap(({ groups: { names = "", module = "" } = {} }) =>
    wordsOf(names).includes(name) ? module : [],
  );
}

export function wordsOf(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}

function linesOf(source: string): string[] {
  const lines = source.split("\n").map((line) => line.trimEnd());
  return lines.filter((line) => line && !COMMENT.test(line));
}
