import { InvalidArgumentError } from "commander";

export function positive(value: string) {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("Give a whole number above zero.");
  return Number(value);
}
