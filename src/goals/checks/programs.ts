// What is known of the programs that checks are made of.

/** They run the command that follows. */
export const WRAPPER = /^(env|exec|command|time|timeout|nice|nohup|npx|bunx|cross-env|xvfb-run|c8|nyc|cmd|call)$/;

/** They do so after `run` or `exec`. */
export const PROJECT_RUNNER = /^(uv|poetry|pipenv|pdm|bundle|coverage)$/;

export const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;

export const SHELL = /^(sh|bash|zsh|dash|pwsh|powershell|source|\.)$/;

export const INTERPRETER = /^(node|nodejs|tsx|ts-node|deno|bun|python[\d.]*|py|ruby|perl|php|lua|rscript)$/;

/** They run the test files that they are given, as an interpreter does with one of `RUNS_TESTS`. */
export const RUNNER = /^(vitest|jest|mocha|ava|tape?|playwright|py\.?test|rspec|phpunit|bats)$/;

export const RUNS_TESTS = /^(--test|pytest|unittest)$/;

export const SCRIPT_NAME = /\.([cm]?[jt]s|py|rb|pl|php|lua|r|sh|bash|ps1|cmd|bat)$/i;

/** cmd.exe finds these in the current folder by their bare names. */
export const BATCH_NAME = /\.(cmd|bat)$/i;

export const SHELL_SCRIPT_NAME = /(\.(sh|bash|ps1|cmd|bat)|(^|\/)[^./]+)$/i;

/** With one of these an interpreter runs no file: the code is on the line, or the file is only parsed. */
export const NO_SCRIPT_FLAG = /^(-[cemp]|--eval|--print|--check|--version)$/;

/** The value of one of these is run before the script. */
export const PRELOAD_FLAG = /^(-r|--require|--import|--loader)$/;

/** The value of one of these is not the script. */
export const VALUE_FLAG = /^(-[a-z]*o|-[WXI]|-[Ee]xecution[Pp]olicy|--env-file|--test-reporter)$/;

/** They give their verdict by comparing files. */
export const COMPARER = /^(diff|cmp|fc)$/;

/** Of the files compared, one so named is the standard, and not the work. */
export const STANDARD_NAME = /expect|golden|baseline/i;
