// What a sign-in leaves in the key store. Each secret is a key of its own, so that each is masked like any other.
import { join } from "node:path";
import type { OAuthMetadata, OAuthTokens } from "@modelcontextprotocol/client";
import type { HttpServer } from "../../../protocol/index.ts";
import { deleteKey, hasKey, loadKey, saveKey, sha256, whileLocked } from "../../../system/index.ts";

/** A sign-in belongs to the server's address, so no entry can take another's token by taking its `name`. */
export type Account = { home: string; name: string; server: HttpServer };

/** What it takes to renew or revoke the tokens. */
export type Grant = {
  issuer: string;
  metadata?: OAuthMetadata;
  resource?: string;
  client: { client_id: string; client_secret?: string; token_endpoint_auth_method?: string };
};

const PARTS = ["access", "refresh", "secret", "grant"] as const;

/** A server that is given credentials of its own, or `"oauth": false`, is not signed in to. */
export function accountOf(home: string, name: string, server: HttpServer): Account | undefined {
  const hasOwn = Object.keys(server.headers).some((header) => /^authorization$/i.test(header));
  return hasOwn || server.oauth === false ? undefined : { home, name, server };
}

export function isSignedIn(account: Account): Promise<boolean> {
  return hasKey(account.home, keyName(account, "access"));
}

export function accessToken(account: Account): Promise<string | undefined> {
  return load(account, "access");
}

export function refreshToken(account: Account): Promise<string | undefined> {
  return load(account, "refresh");
}

export async function loadGrant(account: Account): Promise<Grant | undefined> {
  const text = await load(account, "grant");
  if (!text) return undefined;
  const grant: Grant = JSON.parse(text);
  return { ...grant, client: { ...grant.client, client_secret: await load(account, "secret") } };
}

export async function saveGrant(account: Account, grant: Grant): Promise<void> {
  const { client_secret, ...client } = grant.client;
  await save(account, "secret", client_secret);
  await save(account, "grant", JSON.stringify({ ...grant, client }));
}

/** The refresh token goes first: the one before it may be spent. */
export async function saveTokens(account: Account, tokens: OAuthTokens): Promise<void> {
  await save(account, "refresh", tokens.refresh_token);
  await save(account, "access", tokens.access_token);
}

export async function forget(account: Account): Promise<void> {
  for (const part of PARTS) await deleteKey(account.home, keyName(account, part));
}

/** Sessions and processes take turns, since a refresh token that is used twice may end the sign-in. */
export function withAccountsLocked<T>(home: string, work: () => Promise<T>): Promise<T> {
  return whileLocked(join(home, "sign-ins"), work);
}

function load(account: Account, part: (typeof PARTS)[number]): Promise<string | undefined> {
  return loadKey(account.home, keyName(account, part));
}

async function save(account: Account, part: (typeof PARTS)[number], value: string | undefined): Promise<void> {
  if (value) await saveKey(account.home, keyName(account, part), value);
}

/** The address itself may hold a secret. */
function keyName({ server }: Account, part: string): string {
  return `mcp ${sha256(server.url).slice(0, 16)} ${part}`;
}
