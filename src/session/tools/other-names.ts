// Models are trained on the tools of Claude Code, Codex, Pi, Gemini CLI and opencode, and send their arguments to ours.
import { isDeepStrictEqual } from "node:util";
import { PATH_NAMES } from "../../protocol/index.ts";
import { resolvePath } from "../../system/index.ts";

type Args = Record<string, unknown>;
type Call = { args: Args; workdir: string; note(text: string): void };

/**
 * Our name for the same argument, or a function that gives the arguments which say the same. Where it gives nothing,
 * ours cannot say it, and the call is refused.
 */
type Translation = string | ((value: unknown, call: Call) => Args | undefined);

const each = (names: string[], translation: Translation): Record<string, Translation> =>
  Object.fromEntries(names.map((name) => [name, translation]));

/** For an argument whose value here says only what we do anyway. */
const onlyIf =
  (...usual: unknown[]): Translation =>
  (value) =>
    usual.some((one) => String(one) === String(value)) ? {} : undefined;

const ignored =
  (explanation: string): Translation =>
  (_, { note }) => {
    note(explanation);
    return {};
  };

/** The model's remarks on its own call, which stay in the record. */
const REMARKS = each(["description", "explanation", "justification", "instruction"], () => ({}));
const FILE = { ...each(PATH_NAMES, "path"), ...REMARKS };
const ANY_CASE = ["-i", "ignoreCase", "ignore_case", "case_insensitive"];
const ALL_RESULTS = each(["limit", "head_limit"], ignored("The limit on results was not applied."));

const TASK_TEXT = ["title", "content", "subject", "step"];
const TASK_STATUSES = new Map<unknown, string>([
  ["completed", "done"],
  ["complete", "done"],
  ["in-progress", "in_progress"],
  ["cancelled", "deleted"],
]);

/** Translates each entry of a list of tasks, in which a bare text is a task too. */
const taskList = (list: unknown, call: Call): unknown =>
  Array.isArray(list)
    ? list.map((task) => {
        const ours = translated("tasks.entry", {
          ...call,
          args: typeof task === "string" ? { text: task } : { ...task },
        });
        if (typeof ours.id === "string" && /^\d+$/.test(ours.id)) ours.id = Number(ours.id);
        if (TASK_STATUSES.has(ours.status)) ours.status = TASK_STATUSES.get(ours.status);
        return ours;
      })
    : list;

const TRANSLATIONS: Record<string, Record<string, Translation>> = {
  read_file: {
    ...FILE,
    start_line: "offset",
    end_line(last, { args }) {
      const limit = Number(last) - (Number(args.start_line ?? args.offset) || 1) + 1;
      return limit > 0 ? { limit } : undefined;
    },
  },
  list_dir: FILE,
  delete_file: FILE,
  write_file: { ...FILE, ...each(["contents", "file_text", "text"], "content"), append: onlyIf(false) },
  write_document: { ...FILE, ...each(["content", "text"], "markdown") },
  edit_file: {
    ...FILE,
    ...each(["old_string", "oldString", "old_str", "oldText", "old_text"], "find"),
    ...each(["new_string", "newString", "new_str", "newText", "new_text", "replace"], "replacement"),
    ...each(["replace_all", "replaceAll", "allow_multiple"], "all"),
    expected_replacements: onlyIf(1),
    edits(edits, call) {
      if (!Array.isArray(edits)) return undefined;
      const [first, ...later_edits] = edits.map((edit) => translated("edit_file", { ...call, args: { ...edit } }));
      return first && { ...first, later_edits };
    },
  },
  glob: { ...FILE, ...ALL_RESULTS, ...each(["glob", "glob_pattern"], "pattern") },
  search: {
    ...FILE,
    ...ALL_RESULTS,
    ...each(["query", "regex"], "pattern"),
    ...each(["include", "include_pattern"], "glob"),
    ...each(ANY_CASE, onlyIf(true, false)),
    ...each(["-A", "-B", "-C"], (_, { args }) => ({
      context: Math.max(...["-A", "-B", "-C"].map((name) => Number(args[name] ?? 0))),
    })),
    ...each(["literal", "multiline"], onlyIf(false)),
    "-n": onlyIf(true, false),
    output_mode: (mode, { note }) => {
      if (mode !== "content") note("output_mode was not applied: these are the matching lines.");
      return {};
    },
  },
  shell: {
    ...REMARKS,
    cmd: "command",
    ...each(["run_in_background", "is_background"], "background"),
    timeoutMs: "timeout_ms",
    timeout(value, { note }) {
      const given = Number(value);
      if (!(given > 0)) return undefined;
      // Some agents count seconds, and others milliseconds, which come in round numbers.
      const inSeconds = given < 1000 || (given <= 7200 && given % 500 !== 0);
      note(`timeout was taken as ${given} ${inSeconds ? "seconds" : "milliseconds"}. The argument is timeout_ms.`);
      return { timeout_ms: Math.ceil(inSeconds ? given * 1000 : given) };
    },
    ...each(["workdir", "cwd", "directory", "dir_path"], (folder, { workdir }) =>
      typeof folder === "string" && resolvePath(workdir, folder) === workdir ? {} : undefined,
    ),
  },
  shell_job: each(["bash_id", "shell_id", "task_id", "job_id"], "id"),
  web_search: { ...REMARKS, q: "query" },
  web_fetch: {
    ...REMARKS,
    prompt: ignored("prompt was not applied: this is the page itself."),
    format: onlyIf("markdown", "text"),
  },
  skill: { skill: "name", args: ignored("args was not applied: follow the skill with them yourself.") },
  tasks: {
    ...REMARKS,
    // Such a list numbers its tasks in its own way, so they are known by their text.
    ...each(["todos", "plan"], (list, call) => {
      const tasks = taskList(list, call);
      return Array.isArray(tasks) ? { whole_list: tasks.map(({ id, priority, ...task }) => task) } : undefined;
    }),
  },
  "tasks.entry": { ...each(TASK_TEXT, "text"), taskId: "id", blockedBy: "blocked_by", activeForm: () => ({}) },
  subagent: { ...REMARKS, prompt: "task" },
};

/** A call's arguments under our names. One that we have no way to say, or that contradicts another, is left to be refused. */
export function translated(tool: string, call: Call): Args {
  const table = new Map(Object.entries(TRANSLATIONS[tool] ?? {}));
  const result = { ...call.args };
  for (const [name, value] of Object.entries(call.args)) {
    const translation = table.get(name);
    const ours = typeof translation === "string" ? { [translation]: value } : translation?.(value, call);
    if (!ours || Object.keys(ours).some((key) => key in result && !isDeepStrictEqual(result[key], ours[key]))) continue;
    delete result[name];
    Object.assign(result, ours);
  }
  if (tool === "search" && asksForAnyCase(call.args) && typeof result.pattern === "string")
    result.pattern = `(?i)${result.pattern}`;
  if (tool === "tasks") for (const name of ["add", "update"]) result[name] = taskList(result[name], call);
  if (tool === "shell") result.command = scriptOf(result.command);
  return result;
}

function asksForAnyCase(args: Args): boolean {
  return ANY_CASE.some((name) => String(args[name]) === "true");
}

/** Codex gives a command as `["bash", "-lc", script]`. */
function scriptOf(command: unknown): unknown {
  const isScript =
    Array.isArray(command) && command.length === 3 && /^(ba)?sh -l?c$/.test(command.slice(0, 2).join(" "));
  return isScript ? command[2] : command;
}
