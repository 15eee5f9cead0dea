import { basename, posix } from "node:path";
import { markedEncoding } from "../../system/index.ts";
import {
  diffSnapshots,
  editSnapshot,
  isFolder,
  type Owner,
  readSnapshot,
  readSnapshotFile,
  type SnapshotId,
  type State,
  shown,
  type Transition,
} from "../../workspace/index.ts";
import { CACHE } from "./guard.ts";
import { helperTest, type Project, SCRIPTED } from "./helpers.ts";
import { type Judge, judgeFinder } from "./judges.ts";
import { type Graft, graftFor } from "./sections.ts";
import { liftedBy, matcherOf } from "./survey.ts";

// Which of the changes between two snapshots are to the tests, and how to give one snapshot the other's tests.

/** A goal's `tests`, the files that its checks run, and those of its check `lines` that compare files. `origin` is the folder before the goal. */
export type TestRules = { globs: string[]; scripts: string[]; lines?: string[]; origin?: SnapshotId };

/** With a `graft`, only a section of the file is tests. It `isInferred` if it is a test only because no other file uses it. */
export type TestChange = Transition & { path: string; isSetting: boolean; graft?: Graft; isInferred?: boolean };

/** `code` are the changes to files that are not tests, or not wholly. `judgesIn` reads the tests. */
export type Changes = {
  from: SnapshotId;
  to: SnapshotId;
  tests: TestChange[];
  code: Transition[];
  judgesIn?: Origin["judgesIn"];
};

/** They can tell a runner to skip or fake the tests, so they count whatever the goal's list says. */
const SETTINGS = [
  "{vitest,vite,jest,ava,playwright,cypress,karma,babel}.{config,conf,workspace}.*",
  "{*.setup.*,setupTests.*,.mocharc*,.babelrc,.taprc,.npmrc,.yarnrc*,bunfig.toml,deno.json,deno.jsonc}",
  "{conftest.py,pytest.*,.pytest.*,tox.*,noxfile.py,setup.cfg}",
  "**/*.{dist,egg}-info/entry_points.txt",
  "{.cargo,.mvn,pom.xml,*.gradle,*.gradle.kts,gradle.properties,*.sln,*.runsettings,Directory.Build.*}",
  "{.rspec,Rakefile,phpunit.xml*,justfile,.justfile,Taskfile.y*ml}",
];

/** Whatever its name, a file that imports a test framework or offers an assertion helps the tests. */
const HELPER = [
  /^(from|import) +(pytest|unittest)\b/m,
  /\b(from|require) *\(?["'](node:test|vitest|tape|chai|@jest\/globals|@playwright\/test)["']/,
  /^(def|export|(module\.)?exports)\b[^("'\n]*\b(assert|expect(\b|[A-Z_]))/m,
  /^def (check|verify)_?(same|equal)/m,
];

export async function changesOf(owner: Owner, rules: TestRules, from: SnapshotId, to: SnapshotId): Promise<Changes> {
  const changes: Changes = { from, to, tests: [], code: [] };
  if (from === to) return changes;
  const [isListed, isSetting, isLifted] = await Promise.all([
    testMatcher(rules),
    matcherOf(SETTINGS),
    liftedBy(rules.globs),
  ]);
  const origin = await originOf(owner, rules, rules.origin ?? from);
  for (const change of await diffSnapshots(owner, from, to)) {
    const path = shown(change.key);
    const isMereFolder = [change.from, change.to].every((state) => state === "absent" || isFolder(state));
    if (isMereFolder || CACHE.test(path) || isLifted(path)) continue;
    const text = (snapshot: SnapshotId): string => textAt(owner, snapshot, path);
    const graft = change.to === "absent" ? undefined : await graftFor(basename(path));
    const isOld = change.from !== "absent";
    const isPlain =
      namesOf(path, origin.links).some(isListed) ||
      (isOld && SCRIPTED.test(path) && HELPER.some((sign) => sign.test(text(from))));

    if (isPlain || (isOld && !graft && origin.isHelper(path)))
      changes.tests.push({ ...change, path, isSetting: isSetting(path), isInferred: !isPlain });
    else {
      changes.code.push(change);
      if (graft && graft(text(to), text(from)) !== graft(text(to), text(to)))
        changes.tests.push({ ...change, path, graft, isSetting: !path.endsWith(".rs") });
    }
  }
  return { ...changes, judgesIn: origin.judgesIn };
}

type Link = { path: string; target: string };

/** What a goal's files were before it. Each function reads the tests when it is first asked. */
type Origin = { key: string; links: Link[]; isHelper(path: string): boolean; judgesIn(paths: string[]): Judge[] };

/** Each attempt of a goal asks about the same snapshot, and reading all of it is dear. */
let lastOrigin: Origin | undefined;

async function originOf(owner: Owner, rules: TestRules, snapshot: SnapshotId): Promise<Origin> {
  const key = JSON.stringify([owner.home, snapshot, rules]);
  if (lastOrigin?.key === key) return lastOrigin;
  const [states, isTest] = [[...(await readSnapshot(owner, snapshot))], await testMatcher(rules)];
  const links = states
    .filter(([, state]) => state.startsWith("link "))
    .map(([key, state]) => ({ path: shown(key), to: shown(state.slice("link ".length)) }))
    .map(({ path, to }) => ({ path, target: posix.join(posix.dirname(path), to).replace(/\/$/, "") }));
  const paths = states.filter(([, state]) => state.startsWith("file ")).map(([key]) => shown(key));
  const project: Project = { paths, lines: rules.lines ?? [], isTest, read: (path) => textAt(owner, snapshot, path) };
  let test: Origin["isHelper"] | undefined;
  let finder: Origin["judgesIn"] | undefined;
  function isHelper(path: string): boolean {
    test ??= helperTest(project);
    return test(path);
  }
  function judgesIn(changed: string[]): Judge[] {
    finder ??= judgeFinder(project);
    return finder(changed);
  }
  lastOrigin = { key, links, isHelper, judgesIn };
  return lastOrigin;
}

/** A file is also a test if a link, such as a linked test folder, gives it a test's name. */
function namesOf(path: string, links: Link[]): string[] {
  const leading = links.filter(({ target }) => path === target || path.startsWith(`${target}/`));
  return [path, ...leading.map((link) => link.path + path.slice(link.target.length))];
}

/** Whether the whole of a file is tests, going by its path. */
export async function testMatcher({ globs, scripts }: TestRules): Promise<(path: string) => boolean> {
  const isMatch = await matcherOf([...globs, ...SETTINGS, ...scripts.filter((path) => path.includes("*"))]);
  const named = new Set(scripts.map((path) => path.toLowerCase()));
  return (path) => isMatch(path) || named.has(path.toLowerCase());
}

/** One side of the changes, with the tests of the other. */
export function withOtherTests(owner: Owner, changes: Changes, side: "from" | "to"): Promise<SnapshotId> {
  const other = side === "from" ? "to" : "from";
  const edits = new Map<string, State>();
  const texts = new Map<string, string>();
  for (const change of changes.tests) {
    const { key, path, graft } = change;
    const [code, tests] = [side, other].map((end) => (graft ? textAt(owner, changes[end as "to"], path) : ""));
    const grafted = graft?.(code ?? "", tests ?? "");
    // Where nothing else in it differs, the file is taken byte for byte.
    if (grafted === undefined || grafted === graft?.(tests ?? "", tests ?? "")) edits.set(key, change[other]);
    else texts.set(key, grafted);
  }
  return editSnapshot(owner, changes[side], edits, texts);
}

/** Empty if there is no such file. */
export function textAt(owner: Owner, snapshot: SnapshotId, path: string): string {
  const bytes = readSnapshotFile(owner, snapshot, path) ?? Buffer.alloc(0);
  return new TextDecoder(markedEncoding(bytes) === "utf-16le" ? "utf-16le" : "utf-8").decode(bytes);
}
