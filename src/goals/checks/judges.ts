import { bareCode, type Call, callsIn, definitionsOf, importsOf, wordsOf } from "./calls.ts";
import { filesNamed, type Project, SOURCE } from "./helpers.ts";

// A judge is a function that a test calls for its verdict. It may lie in any file, among the code that it judges.

/** What follows the last line that matches `upTo` is ordinary code. One that `isUsed` is a name that a judge reads. */
export type Judge = { path: string; name: string; upTo?: RegExp; isUsed?: boolean };

const SHELL = /\.(ba)?sh$/;
const IMPORT = /\b(?:import|const|let|var) \w+ (?:from|= require).*|\w+ as \w+|\{[^{}]*\} = require/g;
const ASSERTS = /assert|\bexpect\(.*\)\s*\./i;
const FAILS = /\b(throw|raise|panic|exit|fail\w*|Fatal\w*|Errorf?)\b|\[ |\b(test|cmp|diff|grep) /;
/** Calls that are part of giving a verdict, and change nothing. */
const REPORTS =
  /assert|equal|^(ok|expect|print\w*|log|debug|error\w*|warn|fail\w*|fatal\w*|helper|exit|echo|test|cmp|diff|grep)$/i;
const SETS_MEMBER = /\n\s*\w+(\.\w+|\[.*\])+ *[-+*/]?=(?!=)/;
const RETURNS_VALUE = /\breturn +(?!(true|false|none|\d)\b)\S/i;

/** Gives the judges that may lie in the `changed` files. It reads the tests and what they name. */
export function judgeFinder({ paths, isTest, read }: Project): (changed: string[]) => Judge[] {
  const namedIn = filesNamed(paths.filter((path) => SOURCE.test(path)));
  const fileAt = remembered((path) => {
    const text = read(path);
    const imports = [...(text.match(IMPORT) ?? [])];
    const definitions = remembered((name) => definitionsOf(text, name));
    return { text, words: new Set(wordsOf(text)), named: namedIn(text), imports, definitions };
  });
  const verdictsAt = remembered((path) => {
    const { text } = fileAt(path);
    return callsIn(isTest(path) ? text : (text.split("#[cfg(test)]")[1] ?? ""), SHELL.test(path));
  });
  const tests = paths.filter((path) => isTest(path) && SOURCE.test(path));

  function bodyOf(path: string, name: string): string {
    const { words, definitions } = fileAt(path);
    return words.has(name) || name === "default" ? definitions(name).join("\n") : "";
  }

  return (changed) => {
    const changedWith = remembered((word) => changed.filter((path) => fileAt(path).words.has(word)));
    const settled = new Map<string, Judge[]>();

    /** Where a name that `caller` uses may come from. Not every language names its files, so the changed ones are tried too. */
    function placesOf(caller: string, name: string): Judge[] {
      if (bodyOf(caller, name)) return [{ path: caller, name }];
      const { imports, named } = fileAt(caller);
      const lines = imports.filter((line) => line.includes(name));
      const whole = lines.find((line) => /^\w+ (\w+) (?:from|=)/.exec(line)?.[1] === name) ?? "";
      const renamed = lines.flatMap((line) => [...line.matchAll(/(\w+)(?: as |: )(\w+)/g)]);
      const real = renamed.find(([, , alias]) => alias === name)?.[1] ?? name;
      return [
        ...namedIn(whole).map((path) => ({ path, name: "default" })),
        ...[...new Set([...named, ...changedWith(real)])].map((path) => ({ path, name: real })),
      ].filter(({ path, name }) => name === "default" || fileAt(path).words.has(name));
    }

    /** A function that is wanted to say yes to one computed value and no to another is being tested. */
    function judgesOf(caller: string, calls: Call[]): Judge[] {
      return [...new Set(calls.map(({ name }) => name))].flatMap((name) => {
        const places = placesOf(caller, name);
        if (!places.some((place) => bodyOf(place.path, place.name))) return [];
        const all = calls.filter((call) => call.name === name);
        const computed = all.filter((call) => call.isComputed);
        const telling = computed.length > 0 ? computed : all;
        const call =
          telling.find(({ isAsserted }) => isAsserted) ??
          telling.find(({ wantsYes, isLast }) => wantsYes && isLast) ??
          telling.find(({ wantsYes }) => wantsYes);
        if (!call || telling.some(({ wantsYes }) => wantsYes !== call.wantsYes)) return [];
        const found = places.flatMap((place) => settle(place, call));
        // A file that only hands it on could hand on another.
        return found.length > 0 ? [...found, ...places.filter((place) => !bodyOf(place.path, place.name))] : [];
      });
    }

    function settle(place: Judge, call: Call): Judge[] {
      const key = [place.path, place.name, call.isAsserted, call.isComputed, call.isLast].join();
      if (!settled.has(key)) {
        // A function may call itself.
        settled.set(key, []);
        settled.set(key, [...new Set(weighFunction(place, call))]);
      }
      return settled.get(key) ?? [];
    }

    /** The function with all that its verdict rests on, or nothing if it is no judge. */
    function weighFunction({ path, name }: Judge, { isAsserted, isComputed, isLast }: Call): Judge[] {
      const body = bodyOf(path, name);
      const code = bareCode(body);
      if (!code) return [];
      if (isAsserted && !isComputed) return callsOtherFile(path, code) ? [{ path, name }] : [];
      // What an asserted function returns is asserted too.
      const calls = callsIn(isAsserted ? body.replace(/\breturn |=> /g, "assert ") : body, SHELL.test(path));
      // Only a test ends in its verdict.
      const inner = judgesOf(
        path,
        calls.map((call) => Object.assign(call, { isLast: false })),
      );
      const isWork = (call: Call): boolean =>
        !call.isAsserted && !REPORTS.test(call.name) && !inner.some((judge) => judge.name === call.name);
      const works = SETS_MEMBER.test(code) || calls.some(isWork) || (!isAsserted && RETURNS_VALUE.test(code));
      const fails = isComputed && FAILS.test(code);
      if (works && !isAsserted) {
        const upTo = isLast && fails ? FAILS : ASSERTS;
        return upTo.test(code) ? [{ path, name, upTo }, ...inner] : [];
      }
      if (!isAsserted && !fails && !ASSERTS.test(code) && inner.length === 0) return [];
      return [{ path, name }, ...inner, ...(isComputed && !works && !isTest(path) ? usedBy(path, code) : [])];
    }

    /** With literal values, it can judge only what it fetches itself. */
    function callsOtherFile(path: string, code: string): boolean {
      const called = code.match(/\w+(?=\()/g) ?? [];
      return fileAt(path).named.some((other) => other !== path && called.some((name) => bodyOf(other, name)));
    }

    /** The names in its file that a judge reads, at any remove, and the constants of other files. */
    function usedBy(path: string, code: string): Judge[] {
      const names = new Set(freeNamesIn(code));
      for (const name of names)
        for (const each of outermost(fileAt(path).definitions(name)))
          for (const next of freeNamesIn(bareCode(each))) names.add(next);
      const constants = (code.match(/\b[A-Z][A-Z\d_]+\b/g) ?? []).flatMap((name) => placesOf(path, name));
      return [...[...names].map((name) => ({ path, name })), ...constants].map((each) => ({ ...each, isUsed: true }));
    }

    const callers = [...tests, ...changed.filter((path) => path.endsWith(".rs"))];
    return [...new Set(callers.flatMap((path) => judgesOf(path, verdictsAt(path))))];
  };
}

/** Whether the judge may answer otherwise in the text `after` of its file. Comments and blank lines are left out. */
export function isAltered({ name, upTo, isUsed }: Judge, before: string, after: string): boolean {
  const [old = [], now = []] = [before, after].map((text) => {
    const definitions = definitionsOf(text, name);
    return [...(isUsed ? outermost(definitions) : definitions), ...importsOf(text, name)];
  });
  if (old.length === 0 && !isUsed) return false;
  return (
    old.length !== now.length ||
    old.some((text, index) => (upTo ? !now[index]?.startsWith(startOf(text, upTo)) : now[index] !== text))
  );
}

function startOf(definition: string, upTo: RegExp): string {
  const lines = definition.split("\n");
  return lines.slice(0, lines.findLastIndex((line) => upTo.test(line) || ASSERTS.test(line)) + 1).join("\n");
}

/** Not the local variables of other functions. */
function outermost(definitions: string[]): string[] {
  return definitions.filter((text) => /^(\S|.*\)( *->.*)? *[:{]\n)/.test(text));
}

/** Neither its parameters nor the members of other values. */
function freeNamesIn(code: string): string[] {
  const parameters = wordsOf(/^.*?\((.*?)\) *(?:[:{]|[=-]>)/.exec(code)?.[1] ?? "");
  const names = code.replace(/\b(self|this|exports)\./g, "").match(/(?<![\w.])[a-z_]\w*/gi) ?? [];
  return names.filter((name) => !parameters.includes(name) && !/^(module|exports|default)$/.test(name));
}

function remembered<Value>(make: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    const value = values.get(key) ?? make(key);
    values.set(key, value);
    return value;
  };
}
