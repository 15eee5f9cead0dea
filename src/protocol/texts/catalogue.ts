import { SYSTEM_TEXTS } from "./system.ts";

/**
 * Every text that the engine has for a person. Keys and the names of blanks are stored in ledgers and goals, so reword
 * an entry freely, but give it a new key when its meaning changes.
 */
export const CATALOGUE = {
  ...SYSTEM_TEXTS,
};
