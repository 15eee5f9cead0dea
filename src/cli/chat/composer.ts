import { basename } from "node:path";
import { matchesKey } from "@earendil-works/pi-tui";
import pLimit from "p-limit";
import {
  Failure,
  IMAGE_LIMITS,
  MAX_MESSAGE_CHARS,
  reportOf,
  type Input as Sent,
  type Skill,
} from "../../protocol/index.ts";
import { invokedSkill, listSkills, tooLong } from "../../session/index.ts";
import { oneLine, printable, styled } from "../terminal.ts";
import { readImage } from "../work/session-options.ts";
import { type Chat, COMMANDS, commandNamed } from "./commands.ts";
import { createCompletion } from "./completion.ts";
import { earlierMessages } from "./history.ts";
import { imagesNamedIn } from "./images.ts";
import { Input } from "./input.ts";

/** The message that is being written, and what becomes of it. */
export type Composer = {
  input: Input;
  onKey(key: string): void;
  submit(text: string): void;
  /** Moves the messages that the model has not seen back here. False if there were none. */
  takeBack(): boolean;
  /** Up brings it back. */
  clear(): void;
  render(width: number): string[];
};

export function createComposer(chat: Chat, onError: (error: unknown) => void): Composer {
  const { scope, screen } = chat;
  const input = new Input(screen);
  const inOrder = pLimit(1);
  let hasHistory = false;
  let images: string[] = [];

  const skills = async (): Promise<Skill[]> => (await listSkills(scope, chat.conversation.settings().config)).skills;
  const commands = Object.entries(COMMANDS).map(([name, { description }]) => ({ name, description }));
  input.setAutocompleteProvider(
    createCompletion(scope.workspace, async () => [
      ...commands,
      ...(await skills()).filter(({ name }) => !commandNamed(name)),
    ]),
  );

  function loadHistory(): void {
    if (hasHistory) return;
    hasHistory = true;
    for (const text of earlierMessages(scope)) input.addToHistory(text);
  }

  function remember(text: string): void {
    loadHistory();
    input.addToHistory(printable(text));
  }

  function restore(texts: string[]): void {
    const draft = input.getExpandedText();
    input.setText("");
    input.paste([...texts, draft].filter(Boolean).join("\n"));
  }

  /** A message that cannot be sent comes back, so that nothing typed is lost. */
  function submit(text: string, delivery: Sent["delivery"], paths: string[]): void {
    if (!text.trim()) return;
    inOrder(() => send(text, delivery, paths))
      .catch((error: unknown) => {
        if (!commandNamed(text.trim().slice(1))) restore([text]);
        onError(error);
      })
      .finally(screen.requestRender);
  }

  async function send(text: string, delivery: Sent["delivery"], paths: string[]): Promise<void> {
    if (text.length > MAX_MESSAGE_CHARS) throw tooLong("the terminal");
    remember(text);
    const [, name = "", words = ""] = /^\/([\w-]+)(?:\s+(.*))?$/s.exec(text) ?? [];
    const command = commandNamed(name);
    if (command) {
      if (command.whenIdle && chat.conversation.runningSince())
        throw new Failure("session_busy", `/${name} must wait until the turn has ended. Esc stops it.`);
      screen.say(styled("dim", `› ${printable(text)}`));
      await command.run(chat, words.trim());
    } else if (name && !invokedSkill(text, await skills())) {
      throw new Failure(
        "bad_input",
        `There is no command or skill /${name}. See /help, or start with a space to send it.`,
      );
    } else await chat.conversation.send({ text: text.trim(), delivery, images: await read(paths) });
  }

  /** A message may well be about an image that no model would take, so it goes without that one. */
  async function read(paths: string[]): Promise<Buffer[]> {
    const warn = (text: string): void => screen.say(styled("yellow", printable(text)));
    if (paths.length > IMAGE_LIMITS.perMessage) warn(`Only the first ${IMAGE_LIMITS.perMessage} images are attached.`);
    const results = await Promise.allSettled(paths.slice(0, IMAGE_LIMITS.perMessage).map(readImage));
    for (const result of results) if (result.status === "rejected") warn(reportOf(result.reason).message);
    return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  }

  function takeBack(): boolean {
    const texts = chat.conversation.takeBack().map(({ text }) => text);
    if (texts.length > 0) restore(texts);
    return texts.length > 0;
  }

  // A long paste is folded in the text, so the paths in a pasted log attach nothing.
  input.onChange = (text) => {
    images = imagesNamedIn(text, scope.workspace);
  };

  return {
    input,
    takeBack,
    clear() {
      remember(input.getExpandedText());
      input.setText("");
    },
    submit: (text) => submit(text, "steer", imagesNamedIn(text, scope.workspace)),
    onKey(key) {
      const draft = input.getText();
      if (matchesKey(key, "up") && !input.isShowingAutocomplete()) {
        if (!draft && takeBack()) return;
        loadHistory();
      }
      const queues = matchesKey(key, "tab") && !input.isShowingAutocomplete() && chat.conversation.runningSince();
      const paths = images;
      // The editor trims what it submits, but a space in front keeps a message from being a command.
      input.onEnter = (text) => submit(/^\s/.test(draft) ? ` ${text}` : text, queues ? "queue" : "steer", paths);
      input.handleInput(queues ? "\r" : key);
    },
    render(width) {
      const names = oneLine(images.map((path) => basename(path)).join(", "), 200);
      return [...input.render(width), ...(names ? [styled("cyan", `  Attached: ${names}`)] : [])];
    },
  };
}
