import { type Command, InvalidArgumentError, Option } from "commander";

type Handler = (options: never, ...args: string[]) => Promise<number>;
type Action = (load: () => Promise<Handler>) => (this: Command) => Promise<void>;

function number(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function addGoalCommands(program: Command, action: Action): void {
  const verb = (name: keyof typeof import("./goal.ts")): ReturnType<Action> =>
    action(async () => (await import("./goal.ts"))[name]);
  const goal = program.command("goal").description("work that goes on unattended until a check says it is done");
  const command = (parent: Command, usage: string, description: string): Command =>
    parent.command(usage).description(description).option("--json", "print JSON");

  command(goal, "create", "make a goal from a JSON file, and print its id")
    .requiredOption("--file <file>", "{objective, workspace, check?, protect?, todos?, budget?}")
    .action(verb("create"));
  command(goal, "run <id>", "supervise a goal until it ends or waits")
    .option("--yes", "give the standing grant")
    .addOption(new Option("--network <access>", "for commands, checks and tools").choices(["open", "off"]))
    .action(action(async () => (await import("./goal-run.ts")).run));
  command(goal, "demo", "run a goal against a scripted model, which needs no key").action(
    action(async () => (await import("./goal-run.ts")).demo),
  );
  command(goal, "status <id>", "show the todos, gates, quota and budget").action(verb("status"));
  command(goal, "evidence <id> [number]", "list what each attempt came to, or show one with its check's output").action(
    verb("evidence"),
  );
  command(goal, "list", "list the goals").action(verb("list"));
  command(goal, "stop <id>", "interrupt a goal; run goes on with it").action(verb("stop"));
  command(goal, "check <id> [line]", "replace a goal's own check")
    .option("--minutes <n>", "how long any of the goal's checks may run", number)
    .action(verb("check"));
  command(goal, "budget <id>", "set a goal's limits")
    .option("--attempts <n>", "attempts, accepted or not", number)
    .option("--tokens <n>", "tokens in and out", number)
    .option("--minutes <n>", "minutes of turns and checks", number)
    .option("--slots <n>", "the quota: accepted attempts in one window of time", number)
    .option("--window-hours <n>", "the length of that window", number)
    .action(verb("budget"));
  command(goal, "rebind <id>", "move an agent to the chosen model, or to another profile or runtime")
    .option("--agent <agent>", "needed if the goal has several")
    .option("--profile <name>", "instead of the chosen one")
    .option("--runtime <runtime>", "builtin, pi or dsh")
    .option("--new-session", "start a new conversation")
    .action(verb("rebind"));

  const todo = goal.command("todo").description("edit a goal's plan");
  const withFields = (todoCommand: Command): Command =>
    todoCommand
      .option("--check <line>", "the shell line that decides whether it is done")
      .option("--depends-on <todo...>", "the todos that come first")
      .option("--priority <n>", "0 (first) to 4", number)
      .option("--agent <agent>", "who takes it");
  withFields(command(todo, "add <id> <text>", "add a todo, and print its id")).action(verb("addTodo"));
  withFields(command(todo, "edit <id> <todo> [text]", "change a todo")).action(verb("editTodo"));
  command(todo, "remove <id> <todo>", "take a todo off the plan").action(verb("removeTodo"));
  command(todo, "accept <id> <todo>", "accept the check that the agent proposed").action(verb("acceptCheck"));

  const gate = goal.command("gate").description("decide what waits for you");
  command(gate, "list <id>", "show a goal's gates in full").action(verb("gates"));
  command(gate, "approve <gate> [words...]", "say yes, or answer a question").alias("answer").action(verb("approve"));
  command(gate, "reject <gate> [words...]", "say no; the agent is told the words").action(verb("reject"));
}
