import { InvalidArgumentError, Option } from "commander";

export function positive(value: string) {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("Give a whole number above zero.");
  return Number(value);
}

export function someOf(flags: string, description: string, names: string[]) {
  return new Option(flags, description).choices(names).default(names);
}
