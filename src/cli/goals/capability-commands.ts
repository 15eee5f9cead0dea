import type { Command } from "commander";
import { action, jsonCommand } from "../action.ts";

export function addCapabilityCommands(program: Command): void {
  addExtension(program.command("extension").description("install the providers of what goals can do outside"));
  addCapability(program.command("capability").description("choose what a goal may use, and see what it did"));
  addComputer(program.command("computer").description("let a goal prepare a draft in one window"));
}

function addExtension(parent: Command): void {
  const verb = (name: keyof typeof import("./extension.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./extension.ts"))[name]);
  jsonCommand(parent, "list", "list the extensions").action(verb("list"));
  jsonCommand(parent, "install <source>", 'install a folder, a manifest or "computer"; this runs its server').action(
    verb("install"),
  );
  jsonCommand(parent, "enable <extension>", "check it, and let goals be bound to it").action(verb("enable"));
  jsonCommand(parent, "disable <extension>", "end its server, and take its tools from every goal").action(
    verb("disable"),
  );
  jsonCommand(parent, "doctor <extension>", "check that it is still its revision").action(verb("doctor"));
  jsonCommand(parent, "rollback <extension> [revision]", "return to an earlier revision").action(verb("rollback"));
  jsonCommand(parent, "uninstall <extension>", "remove it with all its revisions").action(verb("uninstall"));
}

function addCapability(parent: Command): void {
  const verb = (name: keyof typeof import("./capability.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./capability.ts"))[name]);
  jsonCommand(parent, "list <goal>", "show a goal's bindings").action(verb("list"));
  jsonCommand(parent, "bind <goal> <capability> <operations...>", "let a goal use these, at the present revision")
    .option("--only", "take back its other operations")
    .option("--extension <id>", "needed if two provide the capability")
    .option("--revision <digest>", "fail unless it is at this revision")
    .action(verb("bind"));
  jsonCommand(parent, "unbind <goal> <capability>", "take it back").action(verb("unbind"));
  jsonCommand(parent, "call <goal> <tool> [arguments]", "run an operation that only reads; the arguments are JSON")
    .option("--agent <agent>", "needed if the goal has several")
    .action(verb("call"));
  jsonCommand(parent, "receipts <goal> [receipt]", "list the receipts, or show one in full").action(verb("receipts"));
}

function addComputer(parent: Command): void {
  const verb = (name: keyof typeof import("./computer.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./computer.ts"))[name]);
  jsonCommand(parent, "windows", "list the open windows").action(verb("windows"));
  jsonCommand(parent, "allow <goal> <application> <window>", "show the terms, and ask whether you agree")
    .option("--actions <n>", "the most in one attempt (50)", Number)
    .option("--minutes <n>", "the longest that one attempt holds the window (10)", Number)
    .option("--yes", "do not ask")
    .action(verb("allow"));
  jsonCommand(parent, "status", "show the drafts in progress").action(verb("status"));
  jsonCommand(parent, "take-over <goal>", "take the window from the agent at once").action(verb("takeOver"));
}
