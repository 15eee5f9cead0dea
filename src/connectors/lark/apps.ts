import type { CheckedInputOf } from "../../protocol/index.ts";
import { type AppView, Failure, LARK_DOMAINS, t } from "../../protocol/index.ts";
import { deleteKey, isLoopback, saveKey } from "../../system/index.ts";
import type { Hub } from "../hub.ts";
import { type App, appOf, changeApp } from "../store.ts";
import { createApi } from "./api.ts";
import { secretName } from "./client.ts";
import { grantedScopes, requirementOf, requirementsOf } from "./scopes.ts";

type Group = { chat_id: string; name: string };

const DOMAINS = new Map(Object.entries(LARK_DOMAINS));
const BOT_ENABLED = 2;
const CHAT_PAGES = 10;

function addressOf(domain: string): string {
  const address = DOMAINS.get(domain.toLowerCase()) ?? domain;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname))) return url.origin;
  throw new Failure("bad_input", t("lark.bad_domain"));
}

/** Nothing is stored unless Lark accepts the credentials. Adding an app again keeps its owner and its connections. */
export async function addApp(hub: Hub, { app: id, secret, domain: named }: CheckedInputOf<"lark/add">): Promise<void> {
  const { store, goals } = hub;
  const domain = addressOf(named);
  const api = createApi({ id, domain, secret: async () => secret }, hub.closing);
  const bot = await api.bot();
  if (bot.activate_status !== BOT_ENABLED) {
    throw new Failure("refused", t("lark.repair", { problem: t("lark.enable_bot"), link: `${domain}/app/${id}` }));
  }
  const scopes = await grantedScopes(api);
  await saveKey(goals.home, secretName(id), secret);
  const earlier = store.apps.first("id = ?", id) ?? { direct_chats: [], unheard: [], rejected: {} };
  store.apps.put({ ...earlier, id, domain, scopes, name: bot.app_name, bot: bot.open_id });
  await hub.renew(id);
}

export async function checkScopes(hub: Hub, id: string): Promise<void> {
  const scopes = await grantedScopes(hub.clientOf(id).api);
  changeApp(hub.store, id, () => ({ scopes }));
  for (const connection of hub.store.connections.all("app = ?", id)) hub.changed(connection.id);
}

async function groupsOf(hub: Hub, app: App): Promise<{ items: Group[]; complete: boolean }> {
  if (!requirementOf(app, "list_chats").granted) return { items: [], complete: false };
  return hub.clientOf(app.id).api.list<Group>("im/v1/chats", { page_size: 100 }, CHAT_PAGES);
}

/** A connection to a mistyped id would listen for ever, and hear nothing. */
export async function refuseUnknownChat(hub: Hub, app: App, chat: string): Promise<void> {
  if (app.direct_chats.includes(chat)) return;
  const { items, complete } = await groupsOf(hub, app);
  if (!complete || items.some(({ chat_id }) => chat_id === chat)) return;
  throw new Failure("not_found", t("lark.no_group", { id: chat }));
}

export async function listChats(hub: Hub, id: string): Promise<{ chat: string; name?: string }[]> {
  const app = appOf(hub.store, id);
  const chats = (await groupsOf(hub, app)).items.map(({ chat_id, name }) => ({ chat: chat_id, name }));
  if (!app.paired_chat || chats.some(({ chat }) => chat === app.paired_chat)) return chats;
  return [...chats, { chat: app.paired_chat }];
}

export async function removeApp(hub: Hub, id: string): Promise<void> {
  if (hub.store.connections.first("app = ?", id) || hub.goals.store.materials.first("app = ?", id)) {
    throw new Failure("refused", t("lark.app_in_use"));
  }
  await deleteKey(hub.goals.home, secretName(id));
  hub.store.apps.remove("id = ?", id);
  await hub.renew(id);
}

export function appView(hub: Hub, appId: string): AppView {
  const app = appOf(hub.store, appId);
  const { id, name, domain, owner, paired_chat, unheard, rejected } = app;
  const facts = { id, name, domain, paired_chat, unheard, rejected, paired: owner !== undefined };
  return { ...facts, ...hub.clientOf(id).state(), requirements: requirementsOf(app) };
}
