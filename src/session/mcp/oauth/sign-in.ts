// Signing in is the person's own act, from the settings or the command line. A turn only uses and renews what it left.
import { once } from "node:events";
import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { causeOf, Failure, mapStrings, t } from "../../../protocol/index.ts";
import { withoutKeys } from "../../../system/index.ts";
import type { SignIn } from "../types.ts";
import { type Callback, listenForCallback } from "./callback.ts";
import { checkAddress, fetchFor } from "./endpoints.ts";
import {
  type Account,
  accessToken,
  forget,
  type Grant,
  loadGrant,
  refreshToken,
  saveGrant,
  saveTokens,
  withAccountsLocked,
} from "./store.ts";

const WAIT_MINUTES = 10;
const MAX_CAUSE_CHARS = 500;

/** What the SDK finds out on the way. */
type Progress = {
  discovery?: OAuthDiscoveryState;
  client?: Grant["client"];
  resource?: string;
  verifier?: string;
  page?: URL;
  tokens?: OAuthTokens;
};

/** Finds the authorization server and registers with it. An earlier sign-in stays until this one has succeeded. */
export async function signIn(account: Account, stop: AbortSignal): Promise<SignIn> {
  const { clientId, clientSecret, callbackPort, scope } = account.server.oauth || {};
  const callback = await listenForCallback(callbackPort);
  const progress: Progress = { client: clientId ? { client_id: clientId, client_secret: clientSecret } : undefined };
  const provider = providerOf(account, callback, progress);
  const options = { serverUrl: account.server.url, fetchFn: fetchFor(account) };

  function fail(error: unknown): never {
    callback.close();
    const cause = mapStrings(causeOf(error), (words) => withoutKeys(words).slice(0, MAX_CAUSE_CHARS));
    throw new Failure(stop.aborted ? "stopped" : "refused", t("mcp.sign_in_failed", { name: account.name, cause }));
  }

  async function finish(): Promise<void> {
    const query = await answerTo(callback, stop);
    const authorizationCode = query.get("code");
    const words = query.get("error_description") ?? query.get("error") ?? "";
    if (!authorizationCode) throw new Failure("refused", t("mcp.sign_in_denied", { words }));
    await auth(provider, { ...options, authorizationCode, iss: query.get("iss") ?? undefined });
    await withAccountsLocked(account.home, () => keep(account, progress));
  }

  try {
    const { resourceMetadataUrl, scope: asked } = await challengeOf(account);
    await auth(provider, { ...options, resourceMetadataUrl, scope: scope ?? asked });
    checkAddress(account, String(progress.page));
  } catch (error) {
    const cannotRegister = progress.discovery && !progress.client && !(error instanceof Failure);
    fail(cannotRegister ? new Failure("refused", t("mcp.cannot_register", { cause: causeOf(error) })) : error);
  }
  // The server chose this address, and Windows opens it through a PowerShell string, in which these would run code.
  const url = String(progress.page).replace(/[$`"]/g, encodeURIComponent);
  return { url, done: finish().then(callback.close, fail) };
}

/** Forgets the tokens, and asks the authorization server to end them. That it may not answer changes nothing here. */
export function signOut(account: Account): Promise<void> {
  return withAccountsLocked(account.home, async () => {
    const grant = await loadGrant(account);
    const token = (await refreshToken(account)) ?? (await accessToken(account));
    await forget(account);
    const endpoint = grant?.metadata?.revocation_endpoint;
    if (!endpoint || !token) return;
    const { client_id, client_secret } = grant.client;
    const body = new URLSearchParams({ token, client_id, ...(client_secret && { client_secret }) });
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    await Promise.allSettled([
      fetchFor(account)(endpoint, { method: "POST", headers, body }).then((sent) => sent.text()),
    ]);
  });
}

/** A server says where to sign in, and for what, when it refuses a request. */
async function challengeOf(account: Account): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const { url, headers } = account.server;
  const response = await fetchFor(account)(url, {
    method: "POST",
    headers: { ...headers, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/list" }),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

async function answerTo({ answer }: Callback, stop: AbortSignal): Promise<URLSearchParams> {
  const deadline = AbortSignal.timeout(WAIT_MINUTES * 60_000);
  const query = stop.aborted ? [] : await Promise.race([answer, once(stop, "abort"), once(deadline, "abort")]);
  if (query instanceof URLSearchParams) return query;
  throw new Failure(
    "stopped",
    stop.aborted ? t("mcp.sign_in_stopped") : t("mcp.sign_in_late", { count: WAIT_MINUTES }),
  );
}

function providerOf(account: Account, callback: Callback, progress: Progress): OAuthClientProvider {
  const keeps =
    <Field extends keyof Progress>(field: Field) =>
    (value: Progress[Field]): void => {
      progress[field] = value;
    };
  return {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: "Longhaul",
      redirect_uris: [callback.url],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    // What the SDK would log is either thrown too, or is advice to its programmer.
    sdkLogger: {},
    state: () => callback.state,
    discoveryState: () => progress.discovery,
    saveDiscoveryState(discovery) {
      checkAddress(account, discovery.authorizationServerUrl);
      progress.discovery = discovery;
    },
    clientInformation: () => progress.client,
    saveClientInformation: keeps("client"),
    saveResourceUrl: keeps("resource"),
    codeVerifier: () => progress.verifier ?? "",
    saveCodeVerifier: keeps("verifier"),
    redirectToAuthorization: keeps("page"),
    tokens: () => undefined,
    saveTokens: keeps("tokens"),
  };
}

async function keep(account: Account, { discovery, client, resource, tokens }: Progress): Promise<void> {
  if (!discovery || !client || !tokens) throw new Failure("internal", "The sign-in ended without tokens.");
  const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata } = discovery;
  const { client_id, client_secret, token_endpoint_auth_method } = client;
  await forget(account);
  await saveGrant(account, {
    issuer,
    metadata,
    resource,
    client: { client_id, client_secret, token_endpoint_auth_method },
  });
  await saveTokens(account, tokens);
}
