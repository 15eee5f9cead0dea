import { join } from "node:path";
import type { AsyncEntry } from "@napi-rs/keyring";
import * as z from "zod";
import { Failure, reportOf, t } from "../protocol/index.ts";
import { readJsonFile, writeJsonFile } from "./json-file.ts";
import { whileEditing } from "./lock.ts";

/** `keys.json` says where each key is, and holds those for which there was no keychain. */
const keysSchema = z.record(
  z.string(),
  z.union([z.object({ key: z.string() }), z.object({ keychain: z.literal(true) })]),
);
type Keys = z.infer<typeof keysSchema>;

const keysInUse = new Set<string>();

/** A shorter one stands in for the key of a server that needs none, and is likely to be an ordinary word. */
const MIN_KEY_CHARS = 8;

/** Every key that this process has handled, so that none can reach a ledger. */
export function knownKeys(): string[] {
  return [...keysInUse, process.env.LONGHAUL_API_KEY?.trim() ?? ""].filter((key) => key.length >= MIN_KEY_CHARS);
}

export function withoutKeys(text: string): string {
  return knownKeys().reduce((masked, key) => masked.replaceAll(key, "[masked secret: API_KEY]"), text);
}

export async function loadKey(home: string, name: string): Promise<string | undefined> {
  const stored = (await readKeys(home))[name];
  if (!stored) return undefined;
  if ("key" in stored) return stored.key;
  try {
    const key = await (await keychainEntry(home, name)).getPassword();
    if (key) keysInUse.add(key);
    return key ?? undefined;
  } catch (error) {
    const cause = reportOf(error).message;
    throw new Failure("bad_key", t("profile.keychain", { name, words: cause }));
  }
}

/** Says where the key went. */
export async function saveKey(home: string, name: string, key: string): Promise<"keychain" | "file"> {
  keysInUse.add(key);
  const inKeychain = await keychainEntry(home, name)
    .then((entry) => entry.setPassword(key))
    .then(
      () => true,
      () => false,
    );
  await record(home, name, inKeychain ? { keychain: true } : { key });
  return inKeychain ? "keychain" : "file";
}

export async function deleteKey(home: string, name: string): Promise<void> {
  const stored = (await readKeys(home))[name];
  if (!stored) return;
  if ("keychain" in stored) await (await keychainEntry(home, name)).deletePassword();
  await record(home, name, undefined);
}

/** Reads the others only now: the keychain may have taken long, and a token may have been renewed meanwhile. */
function record(home: string, name: string, stored: Keys[string] | undefined): Promise<void> {
  return whileEditing(home, async () => writeJsonFile(keysPath(home), { ...(await readKeys(home)), [name]: stored }));
}

export async function hasKey(home: string, name: string): Promise<boolean> {
  return Object.hasOwn(await readKeys(home), name);
}

async function readKeys(home: string): Promise<Keys> {
  const keys = await readJsonFile(keysPath(home), keysSchema);
  for (const stored of Object.values(keys)) if ("key" in stored) keysInUse.add(stored.key);
  return keys;
}

function keysPath(home: string): string {
  return join(home, "keys.json");
}

async function keychainEntry(home: string, name: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  return new AsyncEntry("longhaul", `${name} (${home})`);
}
