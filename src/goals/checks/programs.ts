// What is known of the programs that checks are made of.

/** They run the command that follows. */
export const WRAPPER = /^(env|exec|command|time|timeout|nice|nohup|npx|bunx|cross-env|xvfb-run|c8|nyc|cmd|call)$/;

/** They do so after `run` or `exec`. */
export const PROJECT_RUNNER = /^(uv|poetry|pipenv|pdm|bundle|coverage)$/;

export const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;

export const SHELL = /^(sh|bash|zsh|dash|pwsh|powershell|source|\.)$/;

export const INTERPRETER = /^(node|nodejs|tsx|ts-node|deno|bun|python[\d.]*|py|ruby|perl|php|lua|rscript)$/;

export const PYTHON = /^(python[\d.]*|py)$/;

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

/** The value of one of these sets a runner up or leaves tests out, so it does not say which tests run. */
export const SETUP_FLAG = /^(-[cr]|--(config|require|import|loader|ignore|exclude|deselect|test-reporter))$/;

/** Where runners look when they are given no file. */
export const TEST_GLOBS = [
  "*{.,-,_}{test,spec}.*",
  "test{,_*,-*}.{js,cjs,mjs,ts,py}",
  "**/{test,tests,__tests__}/**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx,py,rs,rb,php,bats}",
];

/** What a check imports from such a folder is part of the check. Elsewhere it may be the work itself. */
export const IN_TEST_FOLDER = /(^|\/)(tests?|__tests__)\//i;

/** They give their verdict by comparing files. */
export const COMPARER = /^(diff|cmp|fc)$/;

/** Of the files compared, one so named is the standard, and not the work. */
export const STANDARD_NAME = /expect|golden|baseline/i;

/** A package script finds programs here first, its own shell included. */
export const SHADOWING_PROGRAMS = "node_modules/.bin/{node,sh,bash,env,grep,diff,cmp,python,python3,make}";
