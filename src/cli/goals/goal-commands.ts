import { type Command, InvalidArgumentError } from "commander";
import { action, costLimit, jsonCommand } from "../action.ts";

const NETWORK = "on, off, registries, or hosts to reach besides those, joined by commas";

function number(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function addGoalCommands(program: Command): void {
  const verb = (name: keyof typeof import("./goal.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./goal.ts"))[name]);
  const goal = program.command("goal").description("work that goes on unattended until a check says it is done");

  jsonCommand(goal, "start <objective>", "make a goal in the current folder, and run it")
    .option("--check <line>", "a shell line that exits with 0 when the goal is met")
    .option("--no-check", "do not propose the project's tests as the check")
    .option("--max-cost <n>", "wait for you once it has cost this much", costLimit)
    .option("--parallel <n>", "how many agents work at once", number)
    .option("--runtime <runtime>", "what they run on: builtin, pi, dsh or acp:NAME")
    .option("--yes", "give the standing grant, and let plans start unread")
    .option("--network <access>", NETWORK)
    .action(action(async () => (await import("./goal-run.ts")).start));
  jsonCommand(goal, "create", "make a goal from a JSON file, and print its id")
    .requiredOption("--file <file>", "{objective, workspace, check?, protect?, todos?, budget?}")
    .action(verb("create"));
  jsonCommand(goal, "run <id>", "supervise a goal until it ends or waits")
    .option("--yes", "give the standing grant, and let plans start unread")
    .option("--network <access>", NETWORK)
    .action(action(async () => (await import("./goal-run.ts")).run));
  jsonCommand(goal, "demo", "run a goal against a scripted model, which needs no key").action(
    action(async () => (await import("./goal-run.ts")).demo),
  );
  jsonCommand(goal, "status <id>", "show the todos, gates, quota and budget").action(verb("status"));
  jsonCommand(goal, "evidence <id> [number]", "list what each attempt came to, or show one with its check's output")
    .option("--markdown", "print what it proved, its diff and its cost, for a pull request")
    .action(verb("evidence"));
  const whole = (name: keyof typeof import("./goal-delivery.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./goal-delivery.ts"))[name]);
  jsonCommand(goal, "diff <id>", "print the goal's whole change as a patch").action(whole("diff"));
  jsonCommand(goal, "apply <id>", "write what is accepted so far to the folder")
    .option("--yes", "do not ask")
    .action(whole("apply"));
  jsonCommand(goal, "undo <id>", "take back all that the goal wrote to the folder")
    .option("--yes", "do not ask")
    .action(whole("undo"));
  jsonCommand(goal, "objective <id> <text>", "reword a goal's objective").action(verb("objective"));
  jsonCommand(goal, "list", "list the goals").action(verb("list"));
  jsonCommand(goal, "stop <id>", "interrupt a goal; run goes on with it").action(verb("stop"));
  jsonCommand(goal, "check <id> [line]", "replace a goal's own check")
    .option("--minutes <n>", "how long any of the goal's checks may run", number)
    .action(verb("check"));
  jsonCommand(goal, "tests <id> [globs...]", "show which files are a goal's tests, or replace the list")
    .option("--usual", "go back to the usual list")
    .action(verb("tests"));
  jsonCommand(goal, "budget <id>", "set a goal's limits")
    .option("--attempts <n>", "attempts, accepted or not", number)
    .option("--tokens <n>", "tokens in and out", number)
    .option("--minutes <n>", "minutes of turns and checks", number)
    .option("--cost, --max-cost <n>", "money, in the currency of the model's price; none lifts the limit", costLimit)
    .option("--slots <n>", "the quota: accepted attempts in one window of time", number)
    .option("--window-hours <n>", "the length of that window", number)
    .action(verb("budget"));
  jsonCommand(goal, "rebind <id>", "move an agent to the chosen model, or to another profile or runtime")
    .option("--agent <agent>", "needed if the goal has several")
    .option("--profile <name>", "instead of the chosen one")
    .option("--runtime <runtime>", "builtin, pi, dsh or acp:NAME")
    .option("--new-session", "start a new conversation")
    .action(verb("rebind"));

  const todo = goal.command("todo").description("edit a goal's plan");
  const withFields = (todoCommand: Command): Command =>
    todoCommand
      .option("--check <line>", "the shell line that decides whether it is done")
      .option("--depends-on <todo...>", "the todos that come first")
      .option("--priority <n>", "0 (first) to 4", number)
      .option("--agent <agent>", "who takes it");
  withFields(jsonCommand(todo, "add <id> <text>", "add a todo, and print its id")).action(verb("addTodo"));
  withFields(jsonCommand(todo, "edit <id> <todo> [text]", "change a todo"))
    .option("--every-minutes <n>", "for a monitor: how often it runs", number)
    .option("--for-minutes <n>", "for a monitor: how long from now until it is done", number)
    .action(verb("editTodo"));
  jsonCommand(todo, "remove <id> <todo>", "take a todo off the plan").action(verb("removeTodo"));
  jsonCommand(todo, "accept <id> <todo>", "accept the check that the agent proposed").action(verb("acceptCheck"));
  jsonCommand(todo, "decline <id> <todo>", "decline the check that the agent proposed").action(verb("declineCheck"));

  const gate = goal.command("gate").description("decide what waits for you");
  jsonCommand(gate, "list <id>", "show a goal's gates in full").action(verb("gates"));
  jsonCommand(gate, "approve <gate> [words...]", "say yes, or answer a question")
    .alias("answer")
    .action(verb("approve"));
  jsonCommand(gate, "wait <gate>", "put a delivery off; run tries it again").action(verb("wait"));
  jsonCommand(gate, "reject <gate> [words...]", "say no; the agent is told the words").action(verb("reject"));
}
