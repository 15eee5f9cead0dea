// The words of docs/reference.md. Names, values and defaults come from the code, and a name without a line here fails
// the page's test.

export const SETTINGS = {
  version: "The version of this file's format.",
  maxSteps: "How many batches of tool calls one turn may make.",
  contextCharLimit:
    "Characters of history in a request, at least 1,000. Unset, it [follows the model's window](internals/ledgers.md#the-budget).",
  maxToolOutputChars: "Characters of one tool result. The model gets its start and end, and can recall the middle.",
  maxReadChars: "Characters in one page of a file. `maxToolOutputChars` applies if it is smaller.",
  maxSearchResults: "Results of one search.",
  bashTimeoutMs: "Milliseconds for one command, unless the call asks for longer.",
  shell: "The shell for commands. Unset, it is PowerShell on Windows and bash elsewhere.",
  legacyEncoding:
    "The encoding of files that are not Unicode, such as `gbk`. Unset, it is the code page on Windows and a guess elsewhere.",
  ledgers: "[Where sessions are kept](internals/ledgers.md#where-they-are). Unset, it is `home`.",
  profile: "The default profile. Unset, it is the first.",
  profiles: "The [saved models](#a-profile), by name.",
  web: "[Web search and fetching](#web).",
  mcpServers: "The [MCP servers](#an-mcp-server), by name.",
  acpAgents: "[Other agents](internals/runtimes.md#acp-agents), by name: `{command, args, env, silenceMs}`.",
};

export const PROFILE = {
  baseUrl:
    "The address before `/chat/completions`, `/messages` or `/responses`. Longhaul adds no `/v1` and follows no redirect.",
  model: "The service's name for the model.",
  api: "The API to speak. Unset, it is [the address's own](internals/models.md#which-api).",
  effort: "How hard the model reasons. Unset, the service decides.",
  window: "Its context window in tokens, in place of what is known.",
  maxOutput: "Its longest reply in tokens, in place of what is known.",
  images: "Whether it can see images.",
  contextCharLimit: "This model's own limit, in place of the general one.",
  options: "Fields to add to every request, except `model`, `messages` and `tools`. A `null` removes a field.",
  price: "`{currency, input, cached, output}` for a million tokens, and `written` if cache writes cost more.",
};

export const WEB = {
  search: "The search service.",
  searchUrl: "Its address, if you host it.",
  allowHosts: "Private hosts that may be fetched like any other, as `host` or `host:port`.",
};

export const MCP_SERVER = {
  command: "A program that speaks MCP over standard input and output.",
  args: "Its arguments.",
  env: "Its variables. Besides these it gets only a few basics, such as `PATH`.",
  cwd: "The folder that it starts in. Unset, it is the workspace.",
  url: "The address of a Streamable HTTP server, in place of `command`.",
  headers: "Headers to send to it.",
  oauth: "`{clientId, clientSecret, callbackPort, scope}` for [signing in](internals/tools.md#signing-in), or `false`.",
  disabled: "Keeps the server off.",
  readOnlyTools: "The tools that may run without asking.",
  timeoutMs: "Replaces the limits of 30 seconds to start and 120 for a call.",
};

export const GOAL = {
  objective: "What you want.",
  workspace: "The folder, relative to the goal file.",
  runtime: "What the agents run on: `builtin`, `pi`, `dsh` or `acp:NAME`.",
  agents: "Names, or `{id, write_scope, runtime}`, where the scope is a list of files and folders.",
  parallel:
    "How many agents work at once, up to 20. Unset, as many as are named. Missing ones are added with the first one's model and scope.",
  isolate: "`false` works [in the folder itself](internals/goals.md#in-place).",
  setup: "The shell line that installs dependencies. Unset, one is proposed from the lockfile.",
  deliver: "Write the work to the folder, ask first, or [commit it to a branch](internals/goals.md#delivery).",
  network: '`"on"`, `"off"` or [a list of hosts](internals/goals.md#the-network). Unset, it is on.',
  check: "A shell line that exits with 0 when the goal is met.",
  check_minutes: "How long any check may run before it fails.",
  protect: "Globs or folders that [must not change](internals/goals.md#protected-files). `!glob` makes an exception.",
  tests: "Globs or folders that are [the tests](internals/goals.md#tests). Unset, the usual names.",
  todos: "The [steps](#a-todo). With none, an agent plans.",
  budget:
    "`{attempts, tokens, minutes, cost}`. Unset, 20 attempts or 3 a todo if that is more, 20 million tokens, 480 minutes and any cost.",
  quota: "How many attempts may be accepted in that many hours.",
};

export const TODO = {
  id: "A name for `depends_on` to use.",
  text: "What to do.",
  check: "A shell line that exits with 0 when this todo is done.",
  depends_on: "The todos that must come first.",
  priority: "From 0, which goes first, to 4.",
  agent: "The only agent that may take it.",
  every_minutes: "Makes it a [monitor](internals/goals.md#monitors), whose check runs this often.",
  for_minutes: "When a monitor is done. Unset, it never is.",
};

export const TOOLS = {
  read_file: "Reads text, an image or a document, in pages if it is long.",
  list_dir: "Lists one folder.",
  glob: "Finds files by name, in any letter case.",
  search: "Finds lines by a ripgrep regular expression, in documents too.",
  web_search: "Searches the web.",
  web_fetch: "Reads a web page or a document at an address.",
  recall: "Gets back what was left out of the context.",
  tasks: "Keeps the session's checklist.",
  write_file: "Creates a file and its folders, or replaces one.",
  edit_file: "Replaces exact text.",
  delete_file: "Deletes one file, or a link but not its target.",
  write_document: "Makes a docx or PDF from Markdown, or an xlsx from rows.",
  shell: "Runs a command.",
  shell_job: "Reads or stops a background command.",
  subagent: "Hands work to a subagent with a context of its own.",
  skill: "Loads a skill.",
  remember: "Proposes a line for `AGENTS.md`.",
  ask_user: "Asks you a question.",
};

export const VARIABLES = {
  LONGHAUL_HOME: "The folder for all that Longhaul keeps, in place of `~/.longhaul`.",
  LONGHAUL_BASE_URL: "With `LONGHAUL_MODEL`, a profile that is never saved and outranks the default one.",
  LONGHAUL_MODEL: "That profile's model.",
  LONGHAUL_API_KEY: "That profile's key. It is never used for a saved profile, nor given to a command.",
  LONGHAUL_API: "That profile's `api`.",
  LONGHAUL_SANDBOX: "`off` runs commands without the sandbox.",
  LONGHAUL_LANE: "Set by Longhaul for commands in a lane: the lane's number, for choosing ports.",
};

/** Longhaul passes these between its own processes. */
export const INNER_VARIABLES = /^LONGHAUL_(BRIDGE|KEEPER|PROXY_TOKEN|RUNTIME|TREE_)/;

export const STATUSES = {
  done: "The turn, goal or undo finished.",
  failed: "It failed, as with a bad key, a spent quota, a service that stayed down or a full disk.",
  usage: "The command was used wrongly, and nothing began.",
  needsPerson:
    "It needs you. A call went without approval, a turn reached its step or cost limit or repeated itself, a goal waits at a gate or for over 5 minutes, or an undo or apply left something.",
  interrupted: "It was stopped.",
};
