import { type Command, Option } from "commander";
import { action } from "../action.ts";

function withSettings(command: Command): Command {
  const choice = (flags: string, description: string, choices: string[]): Option =>
    new Option(flags, description).choices(choices);
  const queues = ["session_queue", "async_inbox"];
  const replies = ["source_thread", "topic_reply", "configured_mirror", "none"];
  return command
    .addOption(choice("--capture <scope>", "which messages count", ["mentions", "configured_chat_all"]))
    .addOption(choice("--ingress <mode>", "how they reach the agent", ["live_steering", ...queues]))
    .addOption(choice("--fallback <mode>", "when the session cannot be steered", ["none", ...queues]))
    .addOption(choice("--reply <mode>", "where answers go", replies))
    .option("--mirror <chat>", "the chat for configured_mirror")
    .option("--speakers [person...]", "who is heard besides the owner; replaces the list")
    .option("--approvers [person...]", "who may press cards besides the owner; replaces the list")
    .addOption(choice("--progress <switch>", "post each finished todo", ["on", "off"]))
    .option("--queue-limit <n>", "how many may wait in the session queue", Number)
    .option("--queue-minutes <n>", "how long one may wait there", Number)
    .option("--daily-limit <n>", "how many an attached agent is given in 24 hours", Number);
}

export function addLarkCommands(program: Command): void {
  const lark = program.command("lark").description("talk to a goal's agent from Feishu or Lark");
  const command = (
    parent: Command,
    usage: string,
    verb: keyof typeof import("./lark.ts"),
    description: string,
  ): Command =>
    parent
      .command(usage)
      .description(description)
      .option("--json", "print JSON")
      .action(action<never>(async () => (await import("./lark.ts"))[verb]));
  const withApp = (one: Command): Command => one.option("--app <app>", "needed if there are several");

  command(
    lark,
    "setup <app-id>",
    "setup",
    "add an app, check its scopes and pair; the secret is asked for, or piped in",
  ).option("--domain <domain>", "feishu (the default), lark, or an address");
  withApp(command(lark, "pair", "pair", "make someone the app's owner"));
  withApp(command(lark, "check", "check", "check the app's scopes, and show who was not heard"));
  withApp(command(lark, "chats", "chats", "list the chats that the bot is in"));
  withApp(command(lark, "remove", "remove", "forget the app and its secret"));
  withSettings(
    withApp(command(lark, "attach <goal>", "attach", "connect a chat, or a document's comments, to an agent")),
  )
    .option("--agent <agent>", "needed if the goal has several")
    .addOption(new Option("--chat <chat>", "its id, from: longhaul lark chats").conflicts("comments"))
    .addOption(new Option("--topic <message>", "only the thread under this message").conflicts("comments"))
    .option("--comments <document>", "its link or id")
    .option("--catch-up-minutes <n>", "how far back a chat is read at first", Number);
  withSettings(command(lark, "set <connection>", "configure", "change a connection's settings"));
  command(lark, "status [goal]", "status", "show each connection's state and what waits");
  command(lark, "reconnect <connection>", "reconnect", "connect afresh, and catch up");
  command(lark, "rebind <connection>", "rebind", "accept the agent's new session").addOption(
    new Option("--queued <fate>", "of what waited for the old one")
      .choices(["keep", "dead_letter"])
      .makeOptionMandatory(),
  );
  command(lark, "detach <connection>", "detach", "remove a connection").option(
    "--discard",
    "with the events that wait",
  );
  command(lark, "receipts <connection>", "receipts", "show how each event was delivered and settled");
  command(lark, "inbox <connection>", "inbox", "show what waits, with its text")
    .option("--dead", "the dead letters, and why each failed")
    .addOption(new Option("--passed-over", "the comments that capture or speakers leave out").conflicts("dead"));
  command(lark, "cancel <event>", "cancel", "take back an event that the agent has not seen");
  command(lark, "retry <event>", "retry", "take a dead letter up again");
  command(lark, "discard <event>", "discard", "drop a dead letter for good");

  const document = lark.command("document").description("give a goal's agents a document's body");
  withApp(
    command(document, "accept <goal> <document>", "acceptDocument", "register it, or accept its latest revision"),
  );
  command(document, "list <goal>", "documents", "show each one's revision, and whether it is the latest");
  command(document, "remove <goal> <id>", "removeDocument", "take it away");
}
