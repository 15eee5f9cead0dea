import type { Command } from "commander";
import { action } from "../action.ts";

export function addAttachCommands(program: Command): void {
  const verb = (name: keyof typeof import("./attach.ts")): ReturnType<typeof action> =>
    action<never>(async () => (await import("./attach.ts"))[name]);
  const attach = program.command("attach").description("let a session in another program be a goal's agent");
  const command = (usage: string, description: string): Command =>
    attach.command(usage).description(description).option("--json", "print JSON");
  const forAgent = (usage: string, description: string): Command =>
    command(usage, description).option("--agent <agent>", "needed if the goal has several");
  const withServer = (codexCommand: Command): Command =>
    codexCommand
      .option("--url <url>", "a Codex that listens on ws://127.0.0.1:PORT")
      .option("--token-file <file>", "that server's token");

  command("list", "list what is attached").action(verb("list"));
  withServer(command("threads <goal>", "list the threads that Codex has open")).action(verb("threads"));
  withServer(forAgent("codex <goal> <ref>", "attach one of those threads")).action(verb("codex"));
  forAgent("worker <goal> <surface> <session>", "let that session of another host bind").action(verb("worker"));
  forAgent("prompt <goal>", "print the automation prompt and the MCP settings").action(verb("prompt"));
  forAgent("send <goal> <text>", "queue a message, and print the reply").action(verb("send"));
  forAgent("steer <goal> <text>", "put a message into the host's running turn, and print the reply").action(
    verb("steer"),
  );
  forAgent("interrupt <goal>", "end the host's turn, and hold its queue until the next message").action(
    verb("interrupt"),
  );
  forAgent("resume <goal>", "let a held queue go on, and connect again to a host that was lost").action(verb("resume"));
  forAgent("messages <goal>", "list the unanswered messages, and say why a host is stale").action(verb("messages"));
  forAgent("requeue <goal> <message>", "send a lost or expired message again").action(verb("requeue"));
  forAgent("dead-letter <goal> <message>", "give up on a waiting message").action(verb("deadLetter"));
  forAgent("detach <goal>", "let go of the session, and leave it and the goal as they are")
    .option("--dead-letter", "drop the messages that were never answered")
    .action(verb("detach"));

  program
    .command("mcp")
    .description("serve the goal verbs and the worker bridge to an attached host, as MCP tools")
    .option("--computer-use", "declare that this host takes the tools of computer use, where a goal allows it")
    .action(action(async () => (await import("./mcp.ts")).serve));
}
