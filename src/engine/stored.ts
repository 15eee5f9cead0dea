import { join } from "node:path";
import type * as z from "zod";
import { readJsonFile, writeJsonFile } from "../system/index.ts";

/** A small value that outlives the engine, which is its only writer. */
export type Stored<T> = { get(): T; set(value: T): void };

export async function openStored<T>(home: string, name: string, schema: z.ZodType<T>): Promise<Stored<T>> {
  const path = join(home, "engine", `${name}.json`);
  let current: T = await readJsonFile(path, schema);
  return {
    get: () => current,
    set(value) {
      writeJsonFile(path, value);
      current = value;
    },
  };
}
