import { posix } from "node:path";

// A file outside the test globs is a test too if only tests refer to it, and it is not what they test. Files are told by
// the names in their text, so no language's rules of import are needed.

/** The files before the goal. `lines` are check lines, which can name a file as a test does. */
export type Project = { paths: string[]; lines: string[]; isTest(path: string): boolean; read(path: string): string };

/** `subject` is the name of the file that a test is named after. */
type Reader = { text: string; names: Set<string>; subject?: string };

export const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|rs|go|java|kts?|scala|cs|fs|swift|c|cc|cpp|h|hpp|php|pl|lua|r|exs?|dart|zig|d|sh|bash|ps1)$/i;
export const SCRIPTED = /\.(py|[cm]?[jt]sx?)$/;
/** A test that reads one of these is testing it. */
const PRODUCT = /\.(md|rst|adoc|html?|s?css|sql|toml)$|(^|\/)(package|composer)\.json$/i;
/** Besides sources, these can refer to a file for the product. */
const TEXT = /\.(json|toml|ya?ml|xml|html?|cfg|ini|gradle)$|(^|\/)[^./]+$/i;
const HELPER_WORD =
  /^(test(s|ing|utils?|helpers?|lib|kit|data)?|fixtures?|mocks?|fakes?|stubs?|assert(s|ions?)?|golden|expected|helpers?|support|checks?|matchers?|harness)$/i;
const CAN_FAIL = /assert|\b(expect|throw|raise|panic|exit|fail)\b/i;
const COMPARES = /assert|expect|verify|same|equal|near/i;
const COMPARES_OUTPUT = /\|\s*(diff|cmp) |\b(diff|cmp) .*<\(/;
/** A file without these can see nothing of the work but its arguments. */
const REACHES_OUT =
  /\b(import(?! (re|math|string)$)|require|open|eval|input|globals?|globalThis|process|fetch|document|window)\b/m;
/** `test_sum`, `sum_test`, `sum.spec` and `SumTest` are all named for `sum`. */
const TEST_AFFIX = /^test[_-]?|[._-]?(tests?|spec)$/;

/** Gives the test for a helper. It reads the tests and what they name, and the other files only to confirm a find. */
export function helperTest({ paths, lines, isTest, read }: Project): (path: string) => boolean {
  const readerOf = (text: string): Reader => ({ text, names: namesIn(text) });
  const tests = paths.filter((path) => isTest(path) && SOURCE.test(path));
  const others = paths.filter((path) => !isTest(path) && !PRODUCT.test(path) && posix.extname(path));
  const subjectOf = (test: string): string => stemOf(test).toLowerCase().replace(TEST_AFFIX, "");
  const subjects = new Set(tests.map(subjectOf));
  const byName = new Map<string, string[]>();
  for (const path of others)
    for (const name of namesOf(path))
      byName
        .set(name, byName.get(name) ?? [])
        .get(name)
        ?.push(path);
  const namedBy = ({ names }: Reader): string[] => [...new Set([...names].flatMap((name) => byName.get(name) ?? []))];

  const suspects = new Set<string>();
  const code = new Map<string, Reader>();
  // It grows, since a helper can have helpers of its own.
  const readers: Reader[] = [
    ...lines.map(readerOf),
    ...tests.map((path) => ({ ...readerOf(read(path)), subject: subjectOf(path) })),
  ];
  for (const reader of readers) {
    const [named, judges] = [namedBy(reader), judgesIn(reader.text)];
    // A program that a check runs is among the tests, but is still the code that its output's standard tests.
    const testsScript =
      COMPARES_OUTPUT.test(reader.text) && tests.some((path) => reader.names.has(posix.basename(path)));
    for (const path of named.filter((path) => !suspects.has(path))) {
      const own = SOURCE.test(path) ? (code.get(path) ?? readerOf(read(path))) : undefined;
      if (own) code.set(path, own);
      const stem = stemOf(path).toLowerCase();
      const isServing = !own || (stem !== reader.subject && serves(path, own.text, judges, subjects.has(stem)));
      const testsOtherCode = [...named, ...(own ? namedBy(own) : [])].some(
        (each) => each !== path && SOURCE.test(each),
      );
      if (!isServing || !(testsOtherCode || testsScript)) continue;
      suspects.add(path);
      if (own) readers.push(own);
    }
  }

  let used: Set<string> | undefined;
  function usedByProduct(): Set<string> {
    const isReadable = (path: string): boolean => SOURCE.test(path) || TEXT.test(path);
    const product = paths.filter((path) => isReadable(path) && !isTest(path) && !suspects.has(path));
    const named = new Set<string>();
    // It grows, since a suspect that the product uses is product too.
    for (const path of product) {
      for (const other of namedBy(readerOf(read(path))).filter((other) => other !== path && !named.has(other))) {
        named.add(other);
        if (suspects.has(other) && isReadable(other)) product.push(other);
      }
    }
    return named;
  }
  return (path) => {
    if (!suspects.has(path)) return false;
    used ??= usedByProduct();
    return !used.has(path);
  };
}

/**
 * Whether a source file has a helper's name, or gives a test its verdict. One that is itself tested, by a test of its
 * name or on literal values, serves only where it judges a value that other code computed.
 */
function serves(path: string, text: string, judges: Judge[], hasOwnTest: boolean): boolean {
  const definition =
    /^(?:(?:export|default|pub|async|def|function|fn|func|const) +|(?:module\.)?exports\.)*(\w+) *[(=]/gm;
  const defined = [stemOf(path), ...[...text.matchAll(definition)].map(([, name = ""]) => name)];
  const calls = judges.filter(({ name }) => defined.includes(name));
  const verdicts = calls.filter(({ isAsserted }) => isAsserted || CAN_FAIL.test(text));
  const isSealed = SCRIPTED.test(path) && !REACHES_OUT.test(text);
  if (hasOwnTest || (isSealed && calls.some(({ isAsserted, isLiteral }) => isAsserted && isLiteral)))
    return verdicts.some(
      ({ name, isAsserted, isLiteral }) => !isLiteral && (isAsserted || COMPARES.test(name) || /assert/i.test(text)),
    );
  return verdicts.length > 0 || path.split(/[^a-zA-Z\d]|(?<=[a-z])(?=[A-Z])/).some((word) => HELPER_WORD.test(word));
}

/** A call that is a whole statement, as in `same(a, b)`, or a whole assertion, as in `assert same(a, b)`. */
type Judge = { name: string; isAsserted: boolean; isLiteral: boolean };

function judgesIn(text: string): Judge[] {
  const statement = /(?:^|[;{]|=>)[ \t]*(?:await +)?(?:(?:require\([^)]*\)|\w+)\.)*(\w+)(?=(\(.*)| +["'$])/gm;
  const assertion =
    /(?:\bassert[ (]|\.(?:ok|assertTrue)\()(?:\w+\.)*(\w+)(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))\s*?(?:[),;]|$)/gm;
  const literals = /^\((?:"[^"\\]*"|'[^'\\]*'|[-\d.,\s[\]])+\)/;
  return [statement, assertion].flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([, name = "", values = ""]) => ({
      name,
      isAsserted: pattern === assertion,
      isLiteral: literals.test(values),
    })),
  );
}

/** `sum.js` for a file, `/sum` for a module, and `cases/` for a folder. */
function namesIn(text: string): Set<string> {
  const imports = (text.match(/^[ \t]*(import|from|use|mod) [^"'\n]*$/gm) ?? []).join(" ");
  const words = (source: string, pattern: RegExp): string[] => source.match(pattern) ?? [];
  return new Set([
    ...words(text, /(?<![\w.-])[\w-]+(\.[\w-]+)+/g),
    ...words(text, /\/[\w.-]+(?=["'`])/g).map((name) => name.replace(/\.[cm]?js$/, "")),
    ...words(imports, /\w+/g).map((name) => `/${name}`),
    ...words(text, /(?<=["'`/])[\w-]+(?=["'`])|(?<![\w-])[\w-]+(?=\/["'`*${%])/g).map((name) => `${name}/`),
  ]);
}

/** Data is often read by its folder. */
function namesOf(path: string): string[] {
  const names = [posix.basename(path), `/${stemOf(path)}`];
  return SOURCE.test(path) ? names : [...names, `${posix.basename(posix.dirname(path))}/`];
}

/** A package's own file goes by the name of its folder. */
function stemOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return dir && /^(index|__init__|mod)$/.test(name) ? posix.basename(dir) : name;
}
