import { posix } from "node:path";

// A file outside the test globs is a test too if only tests refer to it, and it is not what they test. Files are told by
// the names in their text, so no language's rules of import are needed.

/** The files before the goal. `lines` are check lines, which can name a file as a test does. */
export type Project = { paths: string[]; lines: string[]; isTest(path: string): boolean; read(path: string): string };

type Reader = { text: string; named: string[] };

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
const COMPARES_OUTPUT = /\|\s*(diff|cmp) |\b(diff|cmp) .*<\(/;
/** A file without these can see nothing of the work but its arguments. */
const REACHES_OUT =
  /\b(import(?! (re|math|string)$)|require|open|eval|input|globals?|globalThis|process|fetch|document|window)\b/m;
/** `test_sum`, `sum_test`, `sum.spec` and `SumTest` are all named for `sum`. */
const TEST_AFFIX = /^test[_-]?|[._-]?(tests?|spec)$/;

/** Gives the test for a helper. It reads the tests and what they name, and the other files only to confirm a find. */
export function helperTest({ paths, lines, isTest, read }: Project): (path: string) => boolean {
  const namedIn = filesNamed(paths.filter((path) => !isTest(path) && !PRODUCT.test(path) && posix.extname(path)));
  const readerOf = (text: string): Reader => ({ text, named: namedIn(text) });
  const tests = paths.filter((path) => isTest(path) && SOURCE.test(path));
  const subjectOf = (test: string): string => stemOf(test).toLowerCase().replace(TEST_AFFIX, "");
  const subjects = new Set(tests.map(subjectOf));

  const suspects = new Set<string>();
  const code = new Map<string, Reader>();
  // It grows, since a helper can have helpers of its own.
  const readers = [...lines, ...tests.map(read)].map(readerOf);
  for (const reader of readers) {
    const [{ named }, verdicts] = [reader, verdictsIn(reader.text)];
    const compared = COMPARES_OUTPUT.test(reader.text) ? namesIn(reader.text) : undefined;
    // A program that a check runs is among the tests, but is still the code that its output's standard tests.
    const testsScript = compared && tests.some((path) => compared.has(posix.basename(path)));
    for (const path of named.filter((path) => !suspects.has(path))) {
      const own = SOURCE.test(path) ? (code.get(path) ?? readerOf(read(path))) : undefined;
      if (own) code.set(path, own);
      const isServing = !own || (!subjects.has(stemOf(path).toLowerCase()) && serves(path, own.text, verdicts));
      const testsOtherCode = [...named, ...(own?.named ?? [])].some((each) => each !== path && SOURCE.test(each));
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
      for (const other of namedIn(read(path)).filter((other) => other !== path && !named.has(other))) {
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
 * Whether a source file has a helper's name, or gives a test its verdict. One that is itself tested on literal values is
 * code, and judges.ts watches those of its functions that judge.
 */
function serves(path: string, text: string, verdicts: Verdict[]): boolean {
  const definition =
    /^(?:(?:export|default|pub|async|def|function|fn|func|const) +|(?:module\.)?exports\.)*(\w+) *[(=]/gm;
  const defined = [stemOf(path), ...[...text.matchAll(definition)].map(([, name = ""]) => name)];
  const calls = verdicts.filter(({ name }) => defined.includes(name));
  const isSealed = SCRIPTED.test(path) && !REACHES_OUT.test(text);
  if (isSealed && calls.some(({ isAsserted, isLiteral }) => isAsserted && isLiteral)) return false;
  const words = path.split(/[^a-zA-Z\d]|(?<=[a-z])(?=[A-Z])/);
  return (
    calls.some(({ isAsserted }) => isAsserted || CAN_FAIL.test(text)) || words.some((word) => HELPER_WORD.test(word))
  );
}

/** A call that is a whole statement, as in `same(a, b)`, or a whole assertion, as in `assert same(a, b)`. */
type Verdict = { name: string; isAsserted: boolean; isLiteral: boolean };

function verdictsIn(text: string): Verdict[] {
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

/** Gives those of the files that a text refers to. */
export function filesNamed(paths: string[]): (text: string) => string[] {
  const byName = new Map<string, string[]>();
  for (const path of paths)
    for (const name of namesOf(path))
      byName
        .set(name, byName.get(name) ?? [])
        .get(name)
        ?.push(path);
  return (text) => [...new Set([...namesIn(text)].flatMap((name) => byName.get(name) ?? []))];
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
