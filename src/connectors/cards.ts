import { t } from "../protocol/index.ts";
import { sha256 } from "../system/index.ts";
import { type Context, say } from "./context.ts";
import { type Card, ProviderError } from "./contract.ts";
import { isApprover } from "./ingress/admit.ts";
import { appOf, changeConnection, connectionOf, counted } from "./store.ts";

export type Press = { app: string; card: string; choice: number; message: string; person: string };

/** `card` takes the place of the one that was pressed. */
export type PressOutcome = { accepted: boolean; words: string; card?: Card };

const SETTLED = t("lark.card.settled");

/**
 * Sends one missing card or closes one outdated card, so that each pending request has one. False if there was nothing
 * to do.
 */
export async function syncCards(context: Context, id: string): Promise<boolean> {
  const { store, requests, deciding } = context;
  const connection = connectionOf(store, id);
  const { notices } = context.connectorOf(connection);
  if (!notices) return false;
  const pending = requests.pendingFor(connection.goal, connection.agent);
  const shown = store.cards.all("connection = ?", id);

  const fresh = pending.find((ask) => !shown.some((card) => card.ask === ask.id && card.message));
  if (fresh) {
    const { id: ask, ...content } = fresh;
    const card = { ...content, ask, connection: id, key: sha256(id + ask).slice(0, 32) };
    store.cards.put(card);
    const message = await notices.show(card);
    if (store.cards.first("key = ?", card.key)) store.cards.put({ ...card, message });
    return true;
  }

  const stale = shown.find((card) => !deciding.has(card.key) && !pending.some((ask) => ask.id === card.ask));
  if (!stale) return false;
  if (stale.message) await notices.replace(stale.message, closed(stale, say(context, SETTLED))).catch(ignorePermanent);
  store.cards.remove("key = ?", stale.key);
  return true;
}

/** A card that cannot be changed any more is harmless, since a press on it decides nothing. */
function ignorePermanent(error: unknown): void {
  if (!(error instanceof ProviderError) || error.retryAt) throw error;
}

function closed(card: Card, title: string): Card {
  return { key: card.key, text: card.text, title, choices: [] };
}

export async function press(
  context: Context,
  { app, card: key, choice, message, person }: Press,
): Promise<PressOutcome> {
  const { store, requests, deciding } = context;
  const card = store.cards.first("key = ?", key);
  const connection = card && connectionOf(store, card.connection);
  const label = card?.choices[choice];
  if (!card || !label || connection?.app !== app || (card.message ?? message) !== message || deciding.has(key)) {
    return { accepted: false, words: say(context, SETTLED) };
  }
  if (!isApprover(appOf(store, app), connection, person)) {
    changeConnection(store, connection.id, ({ rejected }) => ({ rejected: counted(rejected, "not_an_approver") }));
    context.changed(connection.id);
    return { accepted: false, words: say(context, t("lark.card.not_approver")) };
  }
  deciding.add(key);
  const accepted = await requests.decide(card.ask, choice).finally(() => deciding.delete(key));
  store.cards.remove("key = ?", key);
  const words = say(context, accepted ? t("lark.card.decided", { choice: label }) : SETTLED);
  return { accepted, words, card: closed(card, words) };
}
