import type { Command } from "commander";
import { action } from "./action.ts";

function command(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print JSON");
}

export function addCapabilityCommands(program: Command): void {
  addExtension(program.command("extension").description("install the providers of what goals can do outside"));
  addCapability(program.command("capability").description("choose what a goal may use, and see what it did"));
  addComputer(program.command("computer").description("let a goal prepare a draft in one window"));
}

function addExtension(parent: Command): void {
  const verb = (name: keyof typeof import("./extension.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./extension.ts"))[name]);
  command(parent, "list", "list the extensions").action(verb("list"));
  command(parent, "install <source>", 'install a folder, a manifest or "computer"; this runs its server').action(
    verb("install"),
  );
  command(parent, "enable <extension>", "check it, and let goals be bound to it").action(verb("enable"));
  command(parent, "disable <extension>", "end its server, and take its tools from every goal").action(verb("disable"));
  command(parent, "doctor <extension>", "check that it is still its revision").action(verb("doctor"));
  command(parent, "rollback <extension> [revision]", "return to an earlier revision").action(verb("rollback"));
  command(parent, "uninstall <extension>", "remove it with all its revisions").action(verb("uninstall"));
}

function addCapability(parent: Command): void {
  const verb = (name: keyof typeof import("./capability.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./capability.ts"))[name]);
  command(parent, "list <goal>", "show a goal's bindings").action(verb("list"));
  command(parent, "bind <goal> <capability> <operations...>", "let a goal use these, at the present revision")
    .option("--extension <id>", "needed if two provide the capability")
    .option("--revision <digest>", "fail unless it is at this revision")
    .action(verb("bind"));
  command(parent, "unbind <goal> <capability>", "take it back").action(verb("unbind"));
  command(parent, "call <goal> <tool> [arguments]", "run an operation that only reads; the arguments are JSON")
    .option("--agent <agent>", "needed if the goal has several")
    .action(verb("call"));
  command(parent, "receipts <goal> [receipt]", "list the receipts, or show one in full").action(verb("receipts"));
}

function addComputer(parent: Command): void {
  const verb = (name: keyof typeof import("./computer.ts")): ReturnType<typeof action> =>
    action(async () => (await import("./computer.ts"))[name]);
  command(parent, "windows", "list the open windows").action(verb("windows"));
  command(parent, "allow <goal> <application> <window>", "show the terms, and ask whether you agree")
    .option("--actions <n>", "the most in one attempt (50)", Number)
    .option("--minutes <n>", "the longest that one attempt holds the window (10)", Number)
    .option("--yes", "do not ask")
    .action(verb("allow"));
  command(parent, "status", "show the drafts in progress").action(verb("status"));
  command(parent, "take-over <goal>", "take the window from the agent at once").action(verb("takeOver"));
}
