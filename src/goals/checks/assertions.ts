import { changesBetween, type Owner, shown } from "../../workspace/index.ts";
import { SOURCE } from "./helpers.ts";
import { isAltered } from "./judges.ts";
import { type Changes, textAt } from "./tests.ts";

// A file that is not among the tests can still judge the work, if it asserts something or answers for a test.

const ASSERTION =
  /^\s*assert |(\b|_)assert\w*[!.(]|(?<![\w.])expect\(.*\)\s*(\.|$)|\bEXPECT_\w+\(|^\s*>>> |^\s*(#\[(\w+::)?test\b|#\[cfg\(test\)|mod \w+;|test ")/i;
const COMMENT = /^\s*(\/\/(?![/!])|#(?!\[))/;
const LONGEST_STATEMENT_LINES = 40;

/** The files, other than tests and what git ignores, in which an assertion or a judge was removed or changed. */
export async function lostAssertions(owner: Owner, { from, to, code, tests, judgesIn }: Changes): Promise<string[]> {
  const paths = code
    .filter((change) => change.from.startsWith("file"))
    .map(({ key }) => shown(key))
    .filter((path) => SOURCE.test(path));
  const judges = (paths.length > 0 && judgesIn?.(paths)) || [];
  const lost = paths.filter((path) => {
    const [before, own] = [textAt(owner, from, path), judges.filter((judge) => judge.path === path)];
    if (assertionsIn(before).length + own.length === 0) return false;
    // What changed in a section of tests is judged by running the person's.
    const graft = tests.find((test) => test.path === path)?.graft ?? ((text: string): string => text);
    const after = graft(textAt(owner, to, path), before);
    if (own.some((judge) => isAltered(judge, before, after))) return true;
    const left = assertionsIn(after);
    return assertionsIn(before).some((each) => !left.includes(each) || !left.splice(left.indexOf(each), 1));
  });
  if (lost.length === 0) return [];
  // Backwards, so that the person's rules say what is ignored.
  const ignored = (await changesBetween(owner, to, from)).filter(({ ignored }) => ignored).map(({ path }) => path);
  return lost.filter((path) => !ignored.includes(path));
}

/** Each runs to the end of its brackets, or for a doctest to its answer. Layout is left out. */
function assertionsIn(source: string): string[] {
  const lines = source.split("\n");
  return lines.flatMap((line, index) => {
    if (!ASSERTION.test(line) || COMMENT.test(line)) return [];
    let statement = "";
    for (const next of lines.slice(index, index + LONGEST_STATEMENT_LINES)) {
      statement += next;
      const isOpen = statement.split(/[([{]/).length > statement.split(/[)\]}]/).length;
      if (!isOpen && !/^\s*>>> |\\\s*$/.test(next)) break;
    }
    return [statement.replace(/\s/g, "")];
  });
}
