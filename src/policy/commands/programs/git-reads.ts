import { type Grammar, hasFlag, type Options } from "../options.ts";
import { tableOf, type Word } from "../words.ts";

export type GitRead = Grammar & {
  /** It can print what files hold, not only their names. */
  showsContent?: boolean;
  /** Whether these arguments leave it a read. */
  only?: (options: Options, args: readonly Word[]) => boolean;
};

const HISTORY: GitRead = {
  showsContent: true,
  switches: `-0123456789 -abcCeEfFgiMmNpPrRstuUwWz --oneline --graph --decorate --no-decorate --all --branches --tags
    --remotes --stat --shortstat --numstat --dirstat --summary --compact-summary --name-only --name-status --raw --patch
    --no-patch --cached --staged --check --quiet --exit-code --color --no-color --color-words --color-moved --word-diff
    --unified --pretty --format --abbrev --abbrev-commit --reverse --follow --merges --no-merges --first-parent
    --left-right --cherry-pick --cherry --count --parents --topo-order --date-order --relative --relative-date
    --find-renames --find-copies --no-renames --ignore-all-space --ignore-space-change --ignore-blank-lines
    --ignore-space-at-eol --ignore-cr-at-eol --function-context --minimal --patience --histogram --no-ext-diff
    --no-textconv --no-index --no-prefix --merge-base --full-history --ancestry-path --simplify-by-decoration --source
    --regexp-ignore-case --invert-grep --all-match --pickaxe-regex --no-commit-id --root --porcelain --line-porcelain
    --no-walk --binary --full-index --diff-merges --max-parents --min-parents --walk-reflogs`,
  joined: "-U",
  values: "-nSGL --max-count --skip --since --until --after --before --author --committer --grep --date --diff-filter",
};

const REF_FILTERS = "--contains --no-contains --merged --no-merged --points-at";
const lists = (options: Options): boolean =>
  options.operands.length === 0 || hasFlag(options, `-l --list ${REF_FILTERS}`);

/** Another flag may take `--dry-run` for its value, or cancel it. */
function isDryRun(options: Options): boolean {
  const understood = options.flags.every(({ role, value }) => role === "switches" || (role === "values" && value));
  return understood && hasFlag(options, "-n --dry-run");
}

function verbIsOneOf(...verbs: (string | undefined)[]): (options: Options) => boolean {
  return ({ operands }) => verbs.includes(operands[0]?.text);
}

/** The subcommands that can be reads, with the flags that keep them so. */
export const GIT_READS = tableOf<GitRead>({
  "log show diff diff-tree diff-index diff-files whatchanged rev-list cherry": HISTORY,
  "blame annotate": { ...HISTORY, switches: `${HISTORY.switches} -ln`, values: "-L --since --date" },
  // After a flag, `list` is a message or a path, and the changes are stashed.
  stash: { ...HISTORY, only: (_, [verb]) => verb?.text === "list" || verb?.text === "show" },
  clean: { switches: "-dfnqxX --dry-run", values: "-e --exclude", only: isDryRun },
  reflog: { ...HISTORY, only: verbIsOneOf(undefined, "show", "HEAD") },
  shortlog: { switches: "-snec --all --no-merges --summary --numbered --email", values: "--since --until --author" },
  status: {
    switches: `-sbuz --short --branch --porcelain --untracked-files --ignored --long --show-stash --no-renames
      --ahead-behind --ignore-submodules`,
    joined: "-u",
  },
  grep: {
    showsContent: true,
    switches: `-cEFGhHiIlLnoPpqvwW --cached --line-number --count --name-only --files-with-matches --ignore-case
      --heading --break --color --no-color --and --or --not --full-name --word-regexp --fixed-strings`,
    values: "-ABCm --context --max-depth",
    dashed: "-e",
    inputs: "-f",
  },
  "cat-file": { showsContent: true, switches: "-ptse" },
  "ls-files": {
    switches: `-cdimostuvz --cached --deleted --ignored --modified --others --stage --unmerged --exclude-standard
      --directory --full-name --error-unmatch --eol`,
    values: "-x --exclude",
  },
  "ls-tree": { switches: "-dlrtz --name-only --long --full-tree --full-name --abbrev" },
  "check-ignore check-attr": { switches: "-avnq --verbose --no-index" },
  "rev-parse": {
    switches: `-q --abbrev-ref --short --verify --quiet --show-toplevel --show-prefix --show-cdup --git-dir
      --git-common-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository --symbolic-full-name`,
  },
  "describe name-rev": {
    switches: "--tags --always --long --dirty --all --abbrev --exact-match --name-only",
    values: "--match",
  },
  "merge-base": { switches: "-a --all --is-ancestor --fork-point" },
  "show-ref for-each-ref": {
    switches: `--heads --tags --verify ${REF_FILTERS}`,
    values: "--format --count",
    dashed: "--sort",
  },
  "count-objects version": { switches: "-vH" },
  branch: {
    switches: `-alrv --all --list --remotes --verbose --show-current --color --no-color ${REF_FILTERS}`,
    values: "--format",
    dashed: "--sort",
    only: lists,
  },
  tag: { switches: `-ln0123456789 --list ${REF_FILTERS}`, values: "--format", dashed: "--sort", only: lists },
  remote: { switches: "-v --verbose", only: verbIsOneOf(undefined, "get-url") },
  worktree: { switches: "--porcelain", only: verbIsOneOf("list") },
  submodule: { switches: "--recursive", only: verbIsOneOf(undefined, "status") },
  "symbolic-ref": { switches: "-q --short --quiet", only: ({ operands }) => operands.length === 1 },
  // The whole configuration can hold tokens, so only single keys of harmless sections are reads.
  config: {
    switches: "--get --local --show-origin",
    // After the key, even `--get` is a value to set.
    inOrder: true,
    only: ({ operands }) =>
      operands.length === 1 && /^(user|core|branch|remote|init|pull|push)\./.test(operands[0]?.text ?? ""),
  },
});
