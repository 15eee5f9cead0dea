import { type Command, InvalidArgumentError } from "commander";

type Handler<Options> = (options: Options, ...args: string[]) => number | Promise<number>;

/**
 * Loads a command's code only when it is called, so that none pays for another's. The handler gets its options
 * together with the global ones, and its result is the exit status.
 */
export function action<Options>(load: () => Promise<Handler<Options>>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    process.exitCode = await (await load())(this.optsWithGlobals() as Options, ...this.args);
  };
}

/** A subcommand that takes `--json`. */
export function jsonCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print JSON");
}

export function costLimit(text: string): number | "none" {
  if (text === "none") return text;
  if (/^\d{0,9}\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be an amount above 0, such as 2.50, or none.");
}
