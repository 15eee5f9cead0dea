import { OAuthError, refreshAuthorization } from "@modelcontextprotocol/client";
import { causeOf, Failure, t } from "../../../protocol/index.ts";
import { fetchFor } from "./endpoints.ts";
import { type Account, accessToken, forget, loadGrant, refreshToken, saveTokens, withAccountsLocked } from "./store.ts";

/** The authorization server will never take this grant again. */
const ENDED = ["invalid_grant", "invalid_client", "unauthorized_client"];

/** A token in place of one that was refused, or nothing if the person has to sign in again. */
export function renew(account: Account, refused: string): Promise<string | undefined> {
  return withAccountsLocked(account.home, async () => {
    const current = await accessToken(account);
    if (current !== refused) return current;
    const renewed = await refresh(account);
    if (!renewed) await forget(account);
    return renewed;
  });
}

async function refresh(account: Account): Promise<string | undefined> {
  const [grant, token] = [await loadGrant(account), await refreshToken(account)];
  if (!grant || !token) return undefined;
  const { issuer, metadata, resource, client } = grant;
  try {
    const options = { metadata, resource, clientInformation: client, refreshToken: token, fetchFn: fetchFor(account) };
    const tokens = await refreshAuthorization(issuer, options);
    await saveTokens(account, tokens);
    return tokens.access_token;
  } catch (error) {
    if (error instanceof OAuthError && ENDED.includes(error.code)) return undefined;
    throw new Failure("unavailable", t("mcp.renewal_failed", { cause: causeOf(error) }));
  }
}
