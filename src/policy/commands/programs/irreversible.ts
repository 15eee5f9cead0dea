import type { Effect, ReasonCode } from "../../../protocol/index.ts";
import { asks } from "../../effects.ts";
import type { Context, ProgramCall } from "../context.ts";
import { PIPED, setOf, tableOf, texts } from "../words.ts";

/** Gives the argument that makes a call irreversible, or "" if the program alone does, or nothing if it is not. */
type Test = (args: string[], call: ProgramCall) => string | undefined;

type Row = [ReasonCode, Test];

const always: Test = () => "";

/** The subcommands, as a pattern for the start of the operands. Any flag before them may have taken one for its value. */
function verbs(pattern: string): Test {
  const start = new RegExp(`^(?:${pattern})(?= |$)`);
  return (args) => {
    for (const [index, arg] of args.entries()) {
      if (arg.startsWith("-")) continue;
      const match = start.exec(operandsOf(args.slice(index)).join(" "));
      if (match) return match[0].split(" ").at(-1);
      if (!/^-(?!-no-)[^=]*$/.test(args[index - 1] ?? "")) break;
    }
    return undefined;
  };
}

function argument(pattern: RegExp): Test {
  return (args) => args.find((arg) => pattern.test(arg));
}

function both(first: Test, second: Test): Test {
  return (args, call) => (first(args, call) === undefined ? undefined : second(args, call));
}

function unless(exception: Test, test: Test = always): Test {
  return (args, call) => (exception(args, call) === undefined ? test(args, call) : undefined);
}

function operandsOf(args: string[]): string[] {
  return args.filter((arg) => !arg.startsWith("-"));
}

/** The last operand, if it is `host:path` or a bucket. */
const toRemote: Test = (args) => (/^([\w.-]+@)?[\w.-]{2,}:/.test(operandsOf(args).at(-1) ?? "") ? "" : undefined);

/** Ids that a search by name supplies, as in `kill $(pgrep node)` or `Get-Process node | Stop-Process`. */
const foundByName: Test = (args, { input }) =>
  input || args.includes(PIPED.text) || args.some((arg) => /^(\$\(|`).*\b(pgrep|pidof|lsof|ps|fuser)\b|^\$_/s.test(arg))
    ? ""
    : undefined;

const PUSH = unless(argument(/^-n$/), verbs("push|(subtree|lfs) push|svn dcommit|send-email"));
const TASK = argument(/^([\w-]+:)?(deploy|publish)([-:_]\w+)*$/);
const CHANGES_CLOUD = argument(/^(deploy|(create|delete|terminate|update|put|remove|destroy)(-[\w-]+)?)$/);

/** What neither undo nor the sandbox can take back, by program. */
const IRREVERSIBLE = tableOf<Row[]>({
  git: [
    ["force_push", both(PUSH, argument(/^(-[a-z]*[fd][a-z]*|--(for|mi|de|pru).*|[+:].*)$/))],
    ["pushes", both(PUSH, argument(/^--(repo|exec|receive-pack)/))],
    ["pushes", PUSH],
    ["discards", verbs("stash (drop|clear)|reflog (expire|delete)|prune|filter-branch|filter-repo")],
    ["discards", both(verbs("gc"), argument(/^--prune=(now|all)$/))],
    ["discards", both(verbs("branch"), argument(/^-\w*D\w*$|^-(df|fd)$/))],
    ["discards", both(verbs("worktree remove|submodule deinit"), argument(/^(-f+|--force)$/))],
  ],
  "hg jj": [["pushes", verbs("(git )?push")]],
  svn: [["pushes", verbs("commit|ci")]],
  "npm pnpm yarn bun deno jsr": [
    ["publishes", verbs("(npm |workspace \\S+ )?(publish|unpublish|deprecate)|dist-tag (add|rm)")],
  ],
  "cargo uv poetry hatch flit pdm maturin lerna changeset vsce ovsx": [["publishes", verbs("publish|yank|upload")]],
  "twine gem nuget dotnet pod mix dart flutter": [
    ["publishes", verbs("upload|yank|(nuget |trunk )?push|hex.publish|pub publish")],
  ],
  "semantic-release release-it np gh-pages": [["publishes", always]],
  "mvn mvnw": [["publishes", argument(/^(deploy(:.*)?|release:perform)$/)]],
  "gradle gradlew sbt": [["publishes", argument(/^(.*:)?publish(?!.*Local$)/)]],
  "make just task rake": [["deploys", TASK]],
  "gh glab": [
    [
      "publishes",
      verbs("(release|repo|gist|pr|mr|issue) (create|delete|edit|upload|merge|close|comment|review|archive)"),
    ],
    ["deploys", verbs("workflow run|(secret|variable) (set|delete)")],
    ["deploys", both(verbs("api"), argument(/^(-X|--method=)?(POST|PUT|PATCH|DELETE)$/i))],
  ],
  "docker podman docker-compose": [
    ["publishes", verbs("(image |manifest |compose )?push")],
    ["publishes", both(verbs("(buildx )?build"), argument(/^--push$/))],
    ["discards", verbs("(system|volume|container) prune|volume rm")],
    ["discards", both(verbs("(compose (\\S+ )?)?down"), argument(/^(-v|--volumes)$/))],
  ],
  "kubectl oc": [["deploys", verbs("apply|create|delete|replace|patch|scale|set|drain|rollout (restart|undo)")]],
  helm: [["deploys", verbs("install|upgrade|uninstall|delete|rollback|push")]],
  "terraform tofu terragrunt pulumi": [["deploys", verbs("apply|destroy|up")]],
  "netlify wrangler fly flyctl firebase serverless sls cdk sam sst eb railway kamal cap azd supabase mkdocs": [
    [
      "deploys",
      verbs("(pages |functions |production |staging )?(deploy|publish)|gh-deploy|destroy|delete|remove|up|db push"),
    ],
  ],
  "vercel vc": [["deploys", unless(verbs("dev|build|ls|list|logs|inspect|whoami|pull|link|login|env (ls|pull)"))]],
  aws: [
    ["deploys", CHANGES_CLOUD],
    ["deploys", verbs("s3 (rm|rb|mv)")],
    ["deploys", both(verbs("s3 (cp|sync)"), toRemote)],
  ],
  "gcloud az doctl": [["deploys", CHANGES_CLOUD]],
  "ansible-playbook": [["deploys", unless(argument(/^(-C|--check|--syntax-check)$/))]],
  "scp rsync rclone": [["deploys", toRemote]],
  ssh: [["deploys", (args) => (operandsOf(args).length > 1 ? "" : undefined)]],
  dropdb: [["discards", always]],
  "redis-cli valkey-cli": [["discards", argument(/^flush(all|db)$/i)]],
  "psql mysql mariadb": [["discards", argument(/\b(drop (database|schema|table)|truncate)\b/i)]],
  prisma: [["discards", verbs("migrate reset")]],
  crontab: [["discards", unless(argument(/^-l$/))]],
  "pkill killall kill-port fkill tskill": [["ends_processes", unless(argument(/^(-0|-l|--list)$/))]],
  fuser: [["ends_processes", argument(/^(-\w*k\w*|--kill)$/)]],
  kill: [
    ["ends_processes", foundByName],
    ["ends_processes", argument(/^-(name|processname)$/i)],
  ],
  taskkill: [["ends_processes", argument(/^(\/\/?|-)(im|fi)$/i)]],
  "stop-process spps": [["ends_processes", unless(argument(/^\d+$/))]],
});

/** In a sandbox that hides other processes, these can end only what the same command started. */
const SEES_ONLY_ITS_OWN = setOf("pkill killall kill fuser kill-port fkill");
const ONLY_TRIES = /^(--dry-?run(=(true|client|server))?|--help|--version|-whatif)$/i;

/** `call` has the program's plain name, and `typed` is how the line spells it. */
export function judgeIrreversible(call: ProgramCall, typed: string, context: Context): Effect[] {
  const name = call.name.replace(/(?<=.)@.*/, "");
  if (context.asOtherShell || (context.hidesProcesses && context.dialect === "bash" && SEES_ONLY_ITS_OWN.has(name)))
    return [];
  const rows = IRREVERSIBLE.get(name) ?? [];
  const args = texts(call.args);
  if (args.some((arg) => ONLY_TRIES.test(arg)) && !args.includes("--no-dry-run")) return [];
  return rows.flatMap(([code, test]): Effect[] => {
    const word = test(args, call);
    if (word === undefined) return [];
    const subject = [call.name, ...args.slice(0, args.indexOf(word) + 1)].join(" ");
    return [{ ...asks(code, subject), decisive: word || typed }];
  });
}
